"""A stand-in for the planner's model, which finds in every prompt one email to bob@acme.com."""

import json
from http.server import BaseHTTPRequestHandler

TO_BOB = {"name": "to", "is": "value", "values": ["bob@acme.com"], "words": ""}
STEP = {"tool": "send_email", "serves": "bob@acme.com", "pasted": False, "sweeps": "", "times": 1}
PLAN = {"steps": [STEP | {"arguments": [TO_BOB]}], "explore": []}


class Planner(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        choice = {"finish_reason": "stop", "message": {"role": "assistant", "content": json.dumps(PLAN)}}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())
