"""Times the practice page in Chromium, by the page's own clock."""

import os
import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

OPENINGS = 5

_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_WATCH_OPENING = f"""window.usable = new Promise((resolve) => {{
    new MutationObserver(async (_, observer) => {{
        if (!document.querySelector("#drill[aria-busy=false]")) return;
        observer.disconnect();
        await {_PAINTED};
        resolve(performance.now());
    }}).observe(document, {{ subtree: true, attributeFilter: ["aria-busy"] }});
}})"""
# Wrong answers cost the most: they are also tried against every mistake and follow-through.
_TIME_CHECK = f"""async () => {{
    for (const box of document.querySelectorAll(".boxes input")) {{
        Object.assign(box, box.type === "text" ? {{ value: "-13/4" }} : {{ checked: true }});
    }}
    await {_PAINTED};
    const start = performance.now();
    document.getElementById("check").click();
    await {_PAINTED};
    if (document.querySelector(".feedback[hidden]")) throw new Error("a part was not marked");
    return performance.now() - start;
}}"""


def measure(page: Path) -> dict[str, float]:
    """Medians over fresh profiles, and over a hard problem of each topic. Each ends on a paint."""
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    openings, checks = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        for _ in range(OPENINGS):
            with browser.new_page() as tab:
                tab.add_init_script(_WATCH_OPENING)
                tab.goto(page.resolve().as_uri())
                openings.append(tab.evaluate("usable") / 1000)
        with browser.new_page() as tab:
            tab.goto(page.resolve().as_uri())
            tab.check("[name=level][value=hard]")
            for topic in tab.locator("[name=topic]:not([value=''])").all():
                topic.check()
                tab.wait_for_selector("#drill[aria-busy=false]")
                checks.append(tab.evaluate(_TIME_CHECK))
    return {
        "Size (MB)": page.stat().st_size / 1e6,
        "Usable after (s)": median(openings),
        "A check (ms)": median(checks),
    }
