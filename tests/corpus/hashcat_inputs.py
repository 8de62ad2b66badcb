"""Launches of hashcat's kernels that find something.

These kernels store nothing unless a candidate password hashes to a digest that they are given. So the digests are
computed here, by other libraries, and the kernel must find each of them, and none of the decoys that are one bit off.
A candidate is a work-item's password changed by one step of the inner loop: a first letter, or a rule.
"""

import ctypes
import hashlib
import hmac
import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from harness.simulator import Buffer, Launch
from kernel_inputs import Inputs

LIBCRYPTO, LIBCRYPT = ctypes.CDLL("libcrypto.so.3"), ctypes.CDLL("libcrypt.so.1")
LIBCRYPT.crypt.restype = ctypes.c_char_p

# The positions of the parameters that every kernel has.
PASSWORDS, RULES, WORDS, STATE, PLAINS, DIGESTS, FOUND, SALTS, EXTRA_SALTS, FOUND_COUNT = 0, 1, 3, 4, *range(14, 20)
BITMAPS, PARAMETERS = range(6, 14), 24
PASSWORD_WORDS, RULE_WORDS, PLAIN_WORDS, SALT_WORDS = 64, 32, 8, 142
BITMAP_BITS, BITMAP_SHIFTS = 8, (5, 13)

WORK_ITEMS, WORKGROUP = 70, 64
LONGEST_PASSWORD = {"04": 15, "08": 31, "16": 55, "xx": 150}  # By the end of the kernel's name.
FIRST_LETTERS = b"kQ7"
SALT = b"sixteen bytes!!!"
EMPTY_KERNELS = r"m00100_.(08|16)|(m06100|m13100|m26401)_.16"

MD5_START = np.array([0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476], np.uint32)
SHA1_START = np.append(MD5_START, np.uint32(0xC3D2E1F0))
# SHA-512 starts from the fractions of the primes' square roots.
SHA512_START = np.array([math.isqrt(p << 128) % 2**64 for p in (2, 3, 5, 7, 11, 13, 17, 19)], np.uint64)
DES_SALT = b"GH"  # 1234, which suites.json builds into the kernel.
DES_ALPHABET = b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
DES_INITIAL_PERMUTATION = [column + 8 * row for column in (1, 3, 5, 7, 0, 2, 4, 6) for row in reversed(range(8))]

# Rules as a letter and its operands, and what each does to a password of 6 to 13 bytes.
RULE_ACTIONS = {
    b"l": bytes.lower,
    b"u": bytes.upper,
    b"c": bytes.capitalize,
    b"t": bytes.swapcase,
    b"T\2": lambda word: word[:2] + word[2:3].swapcase() + word[3:],
    b"r": lambda word: word[::-1],
    b"d": lambda word: word * 2,
    b"f": lambda word: word + word[::-1],
    b"{": lambda word: word[1:] + word[:1],
    b"}": lambda word: word[-1:] + word[:-1],
    b"$!": lambda word: word + b"!",
    b"^?": lambda word: b"?" + word,
    b"[": lambda word: word[1:],
    b"]": lambda word: word[:-1],
    b"D\3": lambda word: word[:3] + word[4:],
    b"x\1\4": lambda word: word[1:5],
    b"O\2\3": lambda word: word[:2] + word[5:],
    b"i\5-": lambda word: word[:5] + b"-" + word[5:],
    b"o\4_": lambda word: word[:4] + b"_" + word[5:],
    b"'\5": lambda word: word[:5],
    b"sa4": lambda word: word.replace(b"a", b"4"),
    b"@e": lambda word: word.replace(b"e", b""),
    b"z\3": lambda word: word[:1] * 3 + word,
    b"Z\2": lambda word: word + word[-1:] * 2,
    b"q": lambda word: bytes(byte for byte in word for _ in range(2)),
    b"k": lambda word: word[1::-1] + word[2:],
    b"K": lambda word: word[:-2] + word[:-3:-1],
    b"+\1": lambda word: word[:1] + bytes([word[1] + 1]) + word[2:],
    b"y\3": lambda word: word[:3] + word,
    b"Y\4": lambda word: word + word[-4:],
}


def words(data, count=0, order="<"):
    """Bytes as 32-bit words, with zeros to make at least `count` of them."""
    return np.frombuffer(data.ljust(4 * max(count, -(-len(data) // 4)), b"\0"), f"{order}u4").astype(np.uint32)


def libcrypto_digest(name, size, data):
    digest = ctypes.create_string_buffer(size)
    getattr(LIBCRYPTO, name)(data, ctypes.c_size_t(len(data)), digest)
    return digest.raw


def aes128(password):
    schedule, block = ctypes.create_string_buffer(256), ctypes.create_string_buffer(16)
    LIBCRYPTO.AES_set_encrypt_key(password.ljust(16, b"\0"), 128, schedule)
    LIBCRYPTO.AES_encrypt(SALT, block, schedule)
    return words(block.raw)


def rc4(key, data):
    state, output = ctypes.create_string_buffer(2048), ctypes.create_string_buffer(len(data))
    LIBCRYPTO.RC4_set_key(state, len(key), key)
    LIBCRYPTO.RC4(state, ctypes.c_size_t(len(data)), data, output)
    return output.raw


def sha512(password):
    return (np.frombuffer(hashlib.sha512(password).digest(), ">u8") - SHA512_START).view(np.uint32)


def des_crypt(password):
    """hashcat wants the block as it was before the final exchange of halves and permutation."""
    digits = [DES_ALPHABET.index(letter) for letter in LIBCRYPT.crypt(password, DES_SALT)[2:]]
    block = np.unpackbits(np.array(digits, np.uint8)[:, None], axis=1)[:, 2:].ravel()
    return words(np.packbits(np.roll(block[DES_INITIAL_PERMUTATION], 32), bitorder="little").tobytes(), 4)


@dataclass(frozen=True)
class Algorithm:
    digest: Callable[[bytes], np.ndarray]  # The optimized kernels leave out the last addition of the starting state.
    compared: tuple  # The words of the digest that count, least significant first.
    order: str = "<"  # Of the bytes in a password's words.
    padding: bytes = b""
    length_word: int | None = None  # Where the password's length in bits goes.
    longest: int = 256


ALGORITHMS = {
    "m00000": Algorithm(lambda p: words(hashlib.md5(p).digest()) - MD5_START, (0, 3, 2, 1), "<", b"\x80", 14),
    "m00100": Algorithm(lambda p: words(hashlib.sha1(p).digest(), 0, ">") - SHA1_START, (3, 4, 2, 1), longest=13),
    "m01400": Algorithm(lambda p: words(hashlib.sha256(p).digest(), 0, ">"), (3, 7, 2, 6), ">"),
    "m01500": Algorithm(des_crypt, (0, 1, 2, 3), longest=8),
    "m01700": Algorithm(sha512, (14, 15, 6, 7), ">", b"\x80", 15),
    "m06100": Algorithm(
        lambda p: words(libcrypto_digest("WHIRLPOOL", 64, p), 0, ">"), (0, 1, 2, 3), ">", b"\x80", longest=31
    ),
    "m13100": Algorithm(lambda _: np.zeros(4, np.uint32), (0, 1, 2, 3), longest=27),
    "m17400": Algorithm(lambda p: words(hashlib.sha3_256(p).digest(), 50), (6, 7, 4, 5), "<", b"\x06"),
    "m26401": Algorithm(aes128, (0, 1, 2, 3), longest=16),
}


def random_words(rng, *shape):
    return rng.integers(0, 1 << 32, shape, np.uint32)


def random_passwords(rng, count, longest):
    letters = np.frombuffer(DES_ALPHABET, np.uint8)
    return [rng.choice(letters, length).tobytes() for length in rng.integers(6, longest, count, endpoint=True)]


def password_records(algorithm, passwords):
    records = np.zeros((len(passwords), PASSWORD_WORDS + 1), np.uint32)
    for record, password in zip(records, passwords, strict=True):
        record[:] = [*words(password + algorithm.padding, PASSWORD_WORDS, algorithm.order), len(password)]
        if algorithm.length_word:
            record[algorithm.length_word] = 8 * len(password)
    return records


def inner_loop(kernel, algorithm, passwords):
    """The buffers that make the candidates, and the candidates of each work-item."""
    if kernel.startswith("m00100"):
        rules = np.array([words(rule, RULE_WORDS) for rule in RULE_ACTIONS])
        buffers = {PASSWORDS: password_records(algorithm, passwords), RULES: rules}
        return buffers, [[action(password) for action in RULE_ACTIONS.values()] for password in passwords]
    if kernel.startswith("m01500"):
        # Bit-sliced: word n has bit 6 - n of each of 32 letters.
        letters = bytes(range(65, 97))
        slices = [sum((letter >> 6 - bit & 1) << at for at, letter in enumerate(letters)) for bit in range(7)]
        steps = np.array(slices + [0] * 25, np.uint32)
    else:
        letters = FIRST_LETTERS
        steps = np.concatenate([words(bytes([letter]), 1, algorithm.order) for letter in letters])
    buffers = {PASSWORDS: password_records(algorithm, [b"\0" + password[1:] for password in passwords]), WORDS: steps}
    return buffers, [[bytes([letter]) + password[1:] for letter in letters] for password in passwords]


def digest_buffers(rng, digests, compared, wanted):
    """A sorted table of `wanted` of the digests and some decoys, its filters, and how often each entry is found."""
    counts = Counter(tuple(digest) for digest in digests)
    table = np.array(list(counts), np.uint32)[rng.permutation(len(counts))[:wanted]]
    for decoy in table[1::8]:
        decoy[rng.choice(compared[:2])] ^= 1 << rng.integers(32)
    table = table[np.lexsort(table[:, compared].T)]
    buffers = {DIGESTS: table}
    for position, (shift, word) in zip(BITMAPS, ((s, w) for s in BITMAP_SHIFTS for w in compared), strict=True):
        buffers[position] = np.zeros(1 << BITMAP_BITS, np.uint32)
        np.bitwise_or.at(buffers[position], (table[:, word] >> shift) % (1 << BITMAP_BITS), 1 << table[:, word] % 32)
    return buffers, np.array([counts[tuple(entry)] for entry in table], np.uint32)


def kerberos_ticket(rng, password):
    """krb5tgs_t for RC4-HMAC. The kernel looks for the ticket's first ASN.1 headers, then checks its HMAC."""
    ticket = rng.bytes(8) + b"\x63\x82\x00\x70\x30\x82\x00\x6c\xa0\x07\x03\x05" + rng.bytes(rng.integers(60, 200))
    key = hmac.digest(libcrypto_digest("MD4", 16, password.decode().encode("utf-16le")), b"\2\0\0\0", "md5")
    checksum = hmac.digest(key, ticket, "md5")
    encrypted = rc4(hmac.digest(key, checksum, "md5"), ticket)
    return np.concatenate([words(b"", 512), words(checksum), words(encrypted, 5120), np.uint32([len(ticket), 1])])


def make_launch(kernel, buffers, answers, steps, work_items=WORK_ITEMS, workgroup=WORKGROUP):
    digests = len(buffers.get(DIGESTS, [0]))
    # kernel_param_t: the filters' shape, salt, the outer loop's position and count, steps, digests, and work-items.
    parameters = [(1 << BITMAP_BITS) - 1, *BITMAP_SHIFTS, 0, 0, 1, steps, digests, *[0] * 6, work_items, 0]
    buffers = {
        PLAINS: words(b"", digests * PLAIN_WORDS),
        FOUND: words(b"", digests),
        FOUND_COUNT: words(b"", 1),
        SALTS: words(SALT, SALT_WORDS),
        PARAMETERS: np.array(parameters, np.uint32),
    } | buffers
    arguments = [Buffer(buffers[at].tobytes()) if at in buffers else "null" for at in range(PARAMETERS + 1)]
    launch = Launch(kernel, [work_items + -work_items % workgroup], [workgroup], arguments)
    return Inputs(launch, dict.fromkeys(buffers, np.dtype(np.uint32)), answers, unordered={PLAINS: PLAIN_WORDS})


def fast_hash(rng, kernel):
    algorithm = ALGORITHMS[kernel[:6]]
    passwords = random_passwords(rng, WORK_ITEMS, min(algorithm.longest, LONGEST_PASSWORD[kernel[-2:]]))
    buffers, candidates = inner_loop(kernel, algorithm, passwords)
    everything = [candidate for row in candidates for candidate in row]
    if kernel.startswith("m13100"):
        buffers[EXTRA_SALTS], found = kerberos_ticket(rng, rng.choice(everything)), np.uint32([1])
    else:
        # The kernels for a single digest are named "_s". DES has a path of its own for fewer than 16 digests.
        wanted = 1 if "_s" in kernel else rng.choice([12, 400, 400]) if kernel.startswith("m01500") else 2000
        table, found = digest_buffers(rng, map(algorithm.digest, everything), algorithm.compared, wanted)
        buffers |= table
    return make_launch(kernel, buffers, {FOUND: found}, len(candidates[0]))


def bcrypt_digests(states):
    """Encrypt bcrypt's text 64 times with each Blowfish state: 18 words of key, 18 subkeys and four boxes."""
    subkeys, boxes, row = states[:, 18:36].T, states[:, 36:].reshape(-1, 4, 256), np.arange(len(states))
    halves = []
    for block in words(b"OrpheanBeholderS", 0, ">").reshape(2, 2):
        left, right = (np.full(len(states), half) for half in block)
        for _ in range(64):
            for subkey in subkeys[:16]:
                left = left ^ subkey
                a, b, c, d = (boxes[row, box, left >> 24 - 8 * box & 255] for box in range(4))
                left, right = right ^ ((a + b ^ c) + d), left
            left, right = right ^ subkeys[17], left ^ subkeys[16]
        halves += [left, right]
    return np.stack([*halves, left & 0, left & 0], axis=1)


def bcrypt(rng, kernel):
    """The first two stages store their state. The last compares digests."""
    work_items, answers = 11, {}
    states = random_words(rng, work_items, 36 + 4 * 256)
    passwords = password_records(Algorithm(words, ()), random_passwords(rng, work_items, 72))
    buffers = {PASSWORDS: passwords, STATE: states}
    if kernel.endswith("_comp"):
        table, answers[FOUND] = digest_buffers(rng, bcrypt_digests(states), (0, 1, 2, 3), work_items)
        buffers |= table
    return make_launch(kernel, buffers, answers, 1, work_items, workgroup=8)


def make_inputs(kernel, seed):
    """A launch, or None for a kernel whose body is empty."""
    rng = np.random.default_rng([seed, *kernel.encode()])
    if re.fullmatch(EMPTY_KERNELS, kernel):
        return None
    if kernel == "m01500_tm":  # Slices words into bits.
        arguments = [Buffer(random_words(rng, 128).tobytes()), Buffer(bytes(4 * 128))]
        return Inputs(Launch(kernel, [128], [32], arguments), dict.fromkeys((0, 1), np.dtype(np.uint32)))
    return bcrypt(rng, kernel) if kernel.startswith("m03200") else fast_hash(rng, kernel)
