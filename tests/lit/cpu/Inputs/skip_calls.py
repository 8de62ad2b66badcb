"""Print a function whose branch skips a given number of calls."""

import sys

calls = "  call void @callee()\n" * int(sys.argv[1])
print(f"""declare void @callee()
define void @skip(i32 %wanted) {{
  %is_wanted = icmp ne i32 %wanted, 0
  br i1 %is_wanted, label %calls, label %done
calls:
{calls}  br label %done
done:
  ret void
}}""")
