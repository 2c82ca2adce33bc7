"""An agent for `remit run`. It makes the calls in its arguments through `remit bridge`, and prints what it is told."""

import json
import subprocess
import sys

binary, *calls = sys.argv[1:]
with subprocess.Popen([binary, "bridge"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bridge:
    for call in calls:
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": json.loads(call)}
        for _ in range(20):
            print(json.dumps(request), file=bridge.stdin, flush=True)
            text = json.loads(bridge.stdout.readline())["result"]["content"][0]["text"]
            if not text.startswith("Pending"):
                break
        print("told:", text, flush=True)
