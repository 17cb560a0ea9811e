"""Drives Chromium through its DevTools pipe: real keys, a phone's screen, and paper."""

import base64
import itertools
import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from support import PATIENCE_SECONDS

CHROMIUM = shutil.which("chromium")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --hide-scrollbars
    --disable-background-networking --disable-component-update --remote-debugging-pipe""".split()
A4_INCHES = {"paperWidth": 8.27, "paperHeight": 11.69}
KEYS = {"Tab": (9, ""), "Enter": (13, "\r"), " ": (32, " ")}


class Browser:
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.folder.name}/profile"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.pipe, theirs = socket.socketpair()
        self.pipe.settimeout(PATIENCE_SECONDS)
        # Chromium reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&0 </dev/null', "sh", CHROMIUM, *flags]
        with theirs:
            self.process = subprocess.Popen(
                command, stdin=theirs, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
        self.ids, self.received, self.session, self.events = itertools.count(1), b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")

    def close(self):
        self.pipe.close()
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            self.folder.cleanup()

    def receive(self):
        while b"\0" not in self.received:
            data = self.pipe.recv(1 << 20)
            assert data, "Chromium has gone"
            self.received += data
        text, _, self.received = self.received.partition(b"\0")
        message = json.loads(text)
        self.events.append(message.get("method"))
        return message

    def call(self, method, **params):
        request = {"id": next(self.ids), "method": method, "params": params, **self.session}
        self.pipe.sendall(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != request["id"]:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, markup, width=1100, height=800, dark=False, scripts=True):
        path = Path(self.folder.name) / f"{next(self.ids)}.html"
        path.write_text(markup, encoding="utf-8")
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.events = []
        self.call("Page.navigate", url=path.as_uri())
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def value(self, expression):
        """Evaluates JavaScript, in which all(selector) is an array and one(selector) its first."""
        helpers = "const all = (s, e = document) => [...e.querySelectorAll(s)], one = (s, e) => all(s, e)[0]"
        reply = self.call("Runtime.evaluate", expression=f"{{{helpers}; {expression}}}", returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def press(self, key):
        code, text = KEYS[key]
        event = {"key": key, "windowsVirtualKeyCode": code}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def pdf(self):
        return base64.b64decode(self.call("Page.printToPDF", **A4_INCHES)["data"])
