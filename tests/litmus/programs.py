"""The litmus tests, as LLVM IR.

A launch runs many instances of a test. An instance has two or more parties, of one work-item each: waves of one
workgroup if it uses the workgroup scope or LDS, and otherwise whole workgroups. Its variables lie in different cache
lines. Party N stores what it saw in `resultN`, and a rule judges the instance's variables after the run.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

VARIABLES = ["data", "flag", "other", "spare", "result0", "result1"]
VARIABLE_BYTES = 128
INSTANCE_BYTES = VARIABLE_BYTES * len(VARIABLES)
PARTY_SIZE = 64
ROUNDS = 3

SCOPES = {"workgroup": 'syncscope("workgroup")', "agent": 'syncscope("agent")', "system": ""}

# The lane number is in every address, and only the argument says that it is zero. That keeps loads in the vector unit.
MODULE = """\
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global i32 poison

define amdgpu_kernel void @litmus(ptr addrspace({space}) %memory, i32 %lanes) {{
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, {group_size}
  %global = add i32 %first, %item
  %lane = urem i32 %global, {party_size}
  %number = udiv i32 %global, {party_size}
  %party = urem i32 %number, {parties}
  %instance = udiv i32 %number, {parties}
  %base = getelementptr [{instance_bytes} x i8], ptr addrspace({space}) %memory, i32 %instance, i32 %lane
{variables}
{prologue}
  %is_first = icmp eq i32 %party, 0
  %is_active = icmp ult i32 %lane, %lanes
  br i1 %is_active, label %start, label %done
start:
{body}
done:
  ret void
}}
"""

BARRIER = """\
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire"""


@dataclass(frozen=True)
class Litmus:
    name: str
    text: str
    parties: int
    group_size: int
    # Given the instance's variables by name.
    is_forbidden: Callable[[dict[str, int]], bool]


@dataclass(frozen=True)
class Accesses:
    """Spells the accesses of one variant of a test."""

    scope: str
    space: int = 1
    style: str = "ordered"  # or "fences" around relaxed accesses, or "rmw" for read-modify-writes
    in_lds: str = ""  # the variable that is in LDS

    def pointer(self, variable):
        return "ptr addrspace(3) @shared" if variable == self.in_lds else f"ptr addrspace({self.space}) %{variable}"

    def load(self, result, variable):
        return f"  {result} = load i32, {self.pointer(variable)}"

    def store(self, value, variable):
        return f"  store i32 {value}, {self.pointer(variable)}"

    def warm(self, result, variable):
        """Bring a variable into the caches, where it can go stale."""
        relaxed = 'syncscope("wavefront") monotonic, align 4'
        return (
            f"  {result} = load atomic i32, {self.pointer(variable)} {relaxed}\n"
            f"  store atomic i32 {result}, {self.pointer('spare')} {relaxed}"
        )

    def atomic(self, operation, order):
        """An atomic operation with its ordering, or a relaxed one between fences."""
        scope = SCOPES[self.scope]
        if self.style != "fences" or order == "monotonic":
            return f"  {operation} {scope} {order}, align 4"
        relaxed, fence = f"  {operation} {scope} monotonic, align 4", f"  fence {scope} {order}"
        return f"{relaxed}\n{fence}" if order == "acquire" else f"{fence}\n{relaxed}"

    def receive(self, result, variable, order="acquire"):
        if self.style == "rmw":
            return self.atomic(f"{result} = atomicrmw umax {self.pointer(variable)}, i32 %lane", order)
        return self.atomic(f"{result} = load atomic i32, {self.pointer(variable)}", order)

    def send(self, value, variable, order="release"):
        if self.style == "rmw":
            return self.atomic(f"atomicrmw xchg {self.pointer(variable)}, i32 {value}", order)
        return self.atomic(f"store atomic i32 {value}, {self.pointer(variable)}", order)

    def wait_for(self, label, value, variable):
        """Spin until the variable reaches a value, and go on in the block `{label}.over`."""
        fence = f"\n  fence {SCOPES[self.scope]} acquire" if self.style == "fences" else ""
        return f"""\
  br label %{label}
{label}:
{self.receive(f"%{label}.seen", variable, "monotonic" if fence else "acquire")}
  %{label}.ready = icmp uge i32 %{label}.seen, {value}
  br i1 %{label}.ready, label %{label}.over, label %{label}
{label}.over:{fence}"""


def two_parties(first, second, label="party", join="done"):
    return f"""\
  br i1 %is_first, label %{label}.one, label %{label}.two
{label}.one:
{first}
  br label %{join}
{label}.two:
{second}
  br label %{join}"""


def message_passing(access):
    """Who sees the flag sees the data."""
    body = two_parties(
        f"{access.store(1, 'data')}\n{access.send(1, 'flag')}",
        f"""\
{access.warm("%stale", "data")}
{access.wait_for("poll", 1, "flag")}
{access.load("%seen", "data")}
{access.store("%seen", "result1")}""",
    )
    return body, 2, lambda values: values["result1"] != 1


def load_before_release(access):
    """A load before a release doesn't see a store after the matching acquire."""
    body = two_parties(
        f"{access.load('%seen', 'data')}\n{access.send(1, 'flag')}\n{access.store('%seen', 'result0')}",
        f"{access.wait_for('poll', 1, 'flag')}\n{access.send(1, 'data', 'monotonic')}",
    )
    return body, 2, lambda values: values["result0"] != 0


def store_buffering(access):
    """Of two parties that each write one variable and then read the other's, one sees a write."""

    def party(number, mine, theirs):
        return f"""\
{access.warm(f"%stale{number}", theirs)}
{access.send(1, mine, "seq_cst")}
{access.receive(f"%seen{number}", theirs, "seq_cst")}
{access.store(f"%seen{number}", f"result{number}")}"""

    body = two_parties(party(0, "data", "flag"), party(1, "flag", "data"))
    return body, 2, lambda values: values["result0"] == values["result1"] == 0


def repeat(label, body):
    """Run a body ROUNDS times, with `%{label}.count` from one."""
    return f"""\
  br label %{label}.before
{label}.before:
  br label %{label}
{label}:
  %{label}.old = phi i32 [0, %{label}.before], [%{label}.count, %{label}.end]
  %{label}.count = add i32 %{label}.old, 1
{body}
  br label %{label}.end
{label}.end:
  %{label}.more = icmp ult i32 %{label}.count, {ROUNDS}
  br i1 %{label}.more, label %{label}, label %{label}.after
{label}.after:"""


def increment(access, result, amount, variable):
    return f"""\
{access.load(f"{result}.before", variable)}
  {result} = add i32 {result}.before, {amount}
{access.store(result, variable)}"""


def spin_lock(access):
    """No increment under a lock is lost."""
    take = access.atomic(f"%tried = cmpxchg {access.pointer('flag')}, i32 0, i32 1", "acquire")
    body = f"""\
  br label %take
take:
{take.replace(", align", " monotonic, align")}
  %taken = extractvalue {{i32, i1}} %tried, 1
  br i1 %taken, label %locked, label %take
locked:
{increment(access, "%sum", 1, "data")}
{access.send(0, "flag")}"""
    return f"{repeat('round', body)}\n  br label %done", 4, lambda values: values["data"] != 4 * ROUNDS


def producer_and_consumer(access):
    """Values pass through a buffer of one slot, and each arrives once."""
    produce = f"""\
{access.wait_for("empty", "%produce.old", "other")}
{access.store("%produce.count", "data")}
{access.send("%produce.count", "flag")}"""
    consume = f"""\
{access.wait_for("full", "%consume.count", "flag")}
{access.load("%value", "data")}
{access.send("%consume.count", "other")}
  %shift = mul i32 %consume.old, 4
  %digit = shl i32 %value, %shift
{increment(access, "%digits", "%digit", "result1")}"""
    expected = sum(count << 4 * (count - 1) for count in range(1, ROUNDS + 1))
    body = two_parties(repeat("produce", produce), repeat("consume", consume))
    return body, 2, lambda values: values["result1"] != expected


def counting(access):
    """No relaxed read-modify-write is lost."""
    add = access.atomic(f"atomicrmw add {access.pointer('data')}, i32 1", "monotonic")
    return f"{repeat('round', add)}\n  br label %done", 4, lambda values: values["data"] != 4 * ROUNDS


def around_barrier(first_before, second_before, first_after, second_after):
    before = two_parties(first_before, second_before, "before", "meet")
    return f"{before}\nmeet:\n{BARRIER}\n{two_parties(first_after, second_after)}"


def store_before_barrier(access):
    """What one wave writes before a barrier, another sees after it."""
    look = f"{access.load('%seen', 'data')}\n{access.store('%seen', 'result1')}"
    body = around_barrier(access.store(1, "data"), access.warm("%stale", "data"), "", look)
    return body, 2, lambda values: values["result1"] != 1


def load_before_barrier(access):
    """A load before a barrier doesn't see a store after it."""
    body = around_barrier("", "", access.store("%seen", "result0"), access.store(1, "data"))
    return f"{access.load('%seen', 'data')}\n{body}", 2, lambda values: values["result0"] != 0


def make(shape, access):
    body, parties, is_forbidden = shape(access)
    group_size = PARTY_SIZE * (parties if access.scope == "workgroup" or access.in_lds else 1)
    variables = [
        f"  %{name} = getelementptr i8, ptr addrspace({access.space}) %base, i32 {index * VARIABLE_BYTES}"
        for index, name in enumerate(VARIABLES)
    ]
    text = MODULE.format(
        space=access.space,
        group_size=group_size,
        party_size=PARTY_SIZE,
        parties=parties,
        instance_bytes=INSTANCE_BYTES,
        variables="\n".join(variables),
        prologue=f"  store i32 0, ptr addrspace(3) @shared\n{BARRIER}" if access.in_lds else "",
        body=body,
    )
    place = f"{access.in_lds}-in-lds" if access.in_lds else {0: "flat", 1: "global"}[access.space]
    name = f"{shape.__name__}.{access.scope}.{access.style}.{place}"
    return Litmus(name, text, parties, group_size, is_forbidden)


def all_tests():
    signalling = [message_passing, load_before_release, store_buffering]
    shapes = [*signalling, spin_lock, producer_and_consumer]
    styles = ["ordered", "fences", "rmw"]
    narrow_scopes = ["workgroup", "agent"]
    # Each row has the choices for the shape, and then for the members of Accesses.
    rows = [
        [shapes, SCOPES, [1], styles],
        [shapes, narrow_scopes, [0]],
        [[counting], SCOPES],
        [signalling, narrow_scopes, [1], ["ordered", "fences"], ["data", "flag"]],
        [[store_before_barrier, load_before_barrier], ["workgroup"], [1], ["fences"], ["", "data"]],
    ]
    return [make(shape, Accesses(*variant)) for row in rows for shape, *variant in itertools.product(*row)]
