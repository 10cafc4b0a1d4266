"""Runs a command against a model whose answers depend on what each request holds. It runs inside the namespace.

A behaviour is {"when": [texts], "unless": [texts], "steps": [...], "answer": text}. The first whose texts fit the
request is played: its next step is the one after those whose calls the request already holds. With "quote", a
regular expression, the answer may use the groups of its match in the request.
"""

import json
import re
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support import npm
from tests.support.agents import _ISOLATE, _TOOLS, _can_isolate, tool_call
from tests.support.outside import require
from tests.support.sandbox import BIN
from tests.support.scripted_model import STREAMS

KEYS = {"claude-code": ["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"], "codex": ["OPENAI_API_KEY", "OPENAI_BASE_URL"]}


def respond(job, stream, raw):
    body, calls, answer = json.loads(raw), [], "done"
    text = json.dumps(body, ensure_ascii=False)
    for behaviour in job["behaviours"] if body.get("tools") or '"additional_tools"' in raw else ():
        if all(t in text for t in behaviour.get("when", [])) and not any(
            t in text for t in behaviour.get("unless", [])
        ):
            done, steps = len(set(re.findall(r"step(\d+)x", raw))), behaviour.get("steps", [])
            calls, answer = (
                [tool_call(job["host"], Path(), step) for step in steps[done : done + 1]],
                behaviour.get("answer", answer),
            )
            if "quote" in behaviour:
                answer = re.search(behaviour["quote"], text).expand(answer)
            break
    else:
        done = 0
    reply = stream(body, calls, f"step{done}x{uuid.uuid4().hex[:12]}", 1000)
    return reply if calls else reply.replace('"text": "done"', f'"text": {json.dumps(answer)}')


def main():
    job, requests = json.load(sys.stdin), []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *args):
            pass

        def do_POST(self):
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            stream = next((f for end, f in STREAMS.items() if self.path.split("?")[0].endswith(end)), None)
            if stream is None:
                self.send_error(404)
                return
            requests.append(raw)
            reply = respond(job, stream, raw).encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    key, url = KEYS[job["host"]]
    env = job["env"] | {
        key: "made-up",
        url: f"http://127.0.0.1:{server.server_port}" + "/v1" * (job["host"] == "codex"),
    }
    done = subprocess.run(
        job["command"], cwd=job["cwd"], env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    json.dump({"status": done.returncode, "out": done.stdout, "err": done.stderr, "requests": requests}, sys.stdout)


def run_live(box, host, behaviours, *args):
    """`lorimer ARGS`, with the options that lead its trials to the model."""
    require(_can_isolate(), "needs `unshare` and `ip` for a loopback-only network namespace")
    programs = require(npm.NODE and npm.install(host, npm.AGENTS[host]), f"needs npm to install {npm.AGENTS[host]}")
    options = ["--host", host, "--yes", *(f"--env={name}" for name in KEYS[host])]
    options += ["--model", "gpt-6.3-astra"] * (host == "codex")
    env = box.env | {"PATH": f"{programs}:{Path(npm.NODE).parent}:/usr/bin:/bin"}
    job = {"host": host, "behaviours": behaviours, "cwd": str(box.repo), "env": env}
    done = subprocess.run(
        [*_ISOLATE, sys.executable, "-m", "tests.support.reactive_model"],
        input=json.dumps(job | {"command": [f"{BIN}/lorimer", *args, *options]}),
        cwd=Path(__file__).parents[2],
        env=_TOOLS,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


if __name__ == "__main__":
    main()
