"""Opens a report in headless Chromium, runs a script on it, and prints what that said."""
import html
import os
import re
import subprocess
import sys
from pathlib import Path

TOOLS = """
const lines = [];
const say = (label, value) => lines.push(`${label}: ${[value].flat().join(" | ")}`);
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(element => element.textContent);
const press = (selector, text) => {
  const element = all(selector).find(one => one.textContent.startsWith(text));
  element.click();
  // The browser would only send this after the script.
  element.closest("details")?.dispatchEvent(new Event("toggle"));
};
const type = value => Object.assign(document.getElementById("filter"), {value})
    .dispatchEvent(new Event("input"));
"""
END = """
document.body.appendChild(document.createElement("pre")).textContent = lines.join("\\n");
"""

report, script = map(Path, sys.argv[1:])
page = Path("driven.html").resolve()
page.write_bytes(report.read_bytes() + "<script>{{{}try {{{}}} catch (e) {{say('error', e)}} {}}}"
                 "</script>".format(TOOLS, script.read_text(), END).encode())
document = subprocess.run(
    ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
     "--disable-background-networking", "--disable-component-update", "--disable-sync",
     f"--user-data-dir={page.parent}/browser", *["--no-sandbox"] * (os.geteuid() == 0),
     "--dump-dom", page.as_uri()], stdout=subprocess.PIPE, check=True, timeout=300).stdout
print(html.unescape(re.findall(r"<pre>(.*?)</pre>", document.decode(), re.DOTALL)[-1]))
