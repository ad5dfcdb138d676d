import os
import re
import shutil
import subprocess


def title_in_chromium(source, script, folder, width=1280):
    """The page's title after a script has run on it."""
    probed = folder / "probed.html"
    probe = f'<script>addEventListener("load", () => {{ {script} }})</script>'
    probed.write_text(source + probe, encoding="utf-8")
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    flags = ["--headless", "--no-first-run", *(f"--disable-{what}" for what in quiet)]
    flags += [f"--user-data-dir={folder / 'profile'}", f"--window-size={width},800"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    command = [shutil.which("chromium") or "chromium", *flags, "--dump-dom", probed.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.search("<title>(.*?)</title>", dom)[1]
