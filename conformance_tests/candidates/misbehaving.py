"""Answers `permutation` rightly, unless n is 3: `misbehaving.py HOW [PID_FILE]`."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def say(line):
    os.write(1, line.encode() + b"\n")


def forever(stream, data):
    while True:
        os.write(stream, data)


def leave_children():
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
    children = [subprocess.Popen(sleeper, start_new_session=detached) for detached in (False, True)]
    with Path(sys.argv[2]).open("a") as file:
        file.writelines(f"{pid}\n" for pid in (os.getpid(), *(child.pid for child in children)))
    time.sleep(600)


def result(text):
    return lambda id: say(f'{{"id": {id}, "result": {text}}}')


WAYS = {
    "hangs": lambda id: time.sleep(600),
    "leaves-children": lambda id: leave_children(),
    "exits": lambda id: sys.exit(3),
    "segfaults": lambda id: os.kill(os.getpid(), signal.SIGSEGV),
    "closes-output": lambda id: (os.close(1), time.sleep(600)),
    "prints": lambda id: say("debug: \x1b[2J[bold]"),
    "floods-output": lambda id: forever(1, b"x" * 65536),
    "floods-blank-lines": lambda id: forever(1, b"\n" * 65536),
    "floods-log": lambda id: forever(2, b"noise " * 9999),
    "bad-json": result("[[1, 0"),
    "bad-bytes": lambda id: os.write(1, b'"\xff"\n'),
    "wrong-id": lambda id: result("[[1]]")(id + 1),
    "no-result": lambda id: say(f'{{"id": {id}}}'),
    "ragged": result("[[1, 0], [1]]"),
    "nested": result("[" * 50 + "]" * 50),
    "very-nested": result("[" * 100_000 + "]" * 100_000),
    "long-number": result("[[" + "9" * 10**6 + "]]"),
    "long-fraction": result('[["1/' + "9" * 10**6 + '"]]'),
    "code": result("""[["__import__('os').remove('x')"]]"""),
    "declines": lambda id: say(f'{{"id": {id}, "unsupported": "too hard"}}'),
}

if sys.argv[1] == "exits-at-start":
    sys.exit("cannot load the library")
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "hello":
        result('{"name": "odd", "operations": ["permutation", "teleport"]}')(0)
        continue
    n, logits = request["args"]["n"], request["args"]["logits"]
    if n == 3:
        print("about to misbehave", file=sys.stderr, flush=True)
        WAYS[sys.argv[1]](request["id"])
    else:
        order = [j * n + i for i in range(n) for j in range(logits)]
        result([[int(column == at) for column in range(n * logits)] for at in order])(request["id"])
