"""Opens a report in headless Chromium, uses it, and prints what it showed."""
import html
import os
import re
import subprocess
import sys
from pathlib import Path

USER = """
<script>
const lines = [];
const column = index => [...document.querySelectorAll("#functions tbody tr")]
    .map(row => row.children[index].textContent).join(" | ");
const click = title => [...document.querySelectorAll("#functions th button")]
    .find(button => button.textContent === title).click();
lines.push("title: " + document.title, "images: " + document.images.length,
           "fetched: " + performance.getEntriesByType("resource").length,
           "names: " + column(0), "files: " + column(1));
click("Weight");
lines.push("ascending: " + column(3));
click("Function");
click("Function");
lines.push("last name: " + column(0).split(" | ")[0]);
const area = element => {
  const {width, height} = element.getBoundingClientRect();
  return width * height;
};
const boxes = [...document.querySelectorAll("#map div")];
const areaOf = name => area(boxes.find(box => box.title.startsWith(name)));
lines.push("area ratio: " + (areaOf("operator<") / areaOf("</")).toFixed(1));
const filter = document.getElementById("filter");
filter.value = "OPERATOR";
filter.dispatchEvent(new Event("input"));
lines.push("filtered: " + column(0));
document.body.appendChild(document.createElement("pre")).textContent = lines.join("\\n");
</script>
"""

page = Path("driven.html").resolve()
page.write_bytes(Path(sys.argv[1]).read_bytes() + USER.encode())
document = subprocess.run(
    ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
     "--disable-background-networking", "--disable-component-update", "--disable-sync",
     f"--user-data-dir={page.parent}/browser", *["--no-sandbox"] * (os.geteuid() == 0),
     "--dump-dom", page.as_uri()], stdout=subprocess.PIPE, check=True, timeout=300).stdout
print(html.unescape(re.findall(r"<pre>(.*?)</pre>", document.decode(), re.DOTALL)[-1]))
