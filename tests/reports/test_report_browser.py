"""The page in a real browser."""

import json
import shutil

import pytest
import sample_verdicts as samples
from page_data import PageData

from gpugate_report.cli import write_report
from gpugate_report.page import make_report
from gpugate_report.wording import time_unit

webdriver = pytest.importorskip("selenium.webdriver", reason="the browser test needs selenium")

ROWS = 120


@pytest.fixture(scope="module")
def browser():
    # Given a driver's path, selenium downloads nothing.
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("the browser test needs chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    for flag in ("headless=new", "no-sandbox", "disable-gpu", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture(scope="module")
def address(gpugate, tmp_path_factory):
    verdict = samples.regression()
    rows = verdict["benchmarks"]
    rows += [samples.row(name, "slower", change=0.05) for name in samples.HOSTILE_NAMES[:3]]
    rows += [samples.row(f"filler/{index}") for index in range(ROWS - len(rows))]
    folder = tmp_path_factory.mktemp("report")
    data = PageData(gpugate)
    write_report(make_report(data.verdict(verdict), data.history(samples.history())), folder)
    return (folder / "report.html").as_uri()


def view(browser, width, scheme):
    size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


@pytest.fixture
def page(browser, address):
    """Every test also checks that the console stayed empty and nothing else was fetched."""
    view(browser, 1200, "light")
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get(address)
    yield browser
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
    }
    assert requests - {"data:,"} == {address}


def find(page, selector):
    return page.find_element("css selector", selector)


def column(page, number):
    return page.execute_script(
        "return Array.from(document.querySelectorAll(arguments[0]), (cell) => cell.textContent)",
        f"#rows tbody tr:not(.opened) td:nth-child({number})",
    )


def test_a_long_table_starts_with_its_regressions_and_opens_in_full(page):
    assert column(page, 2)[:6] == ["slower"] * 5 + ["faster"]
    assert len(column(page, 1)) == 100
    find(page, "#show-all").click()
    assert len(column(page, 1)) == ROWS - 2
    assert "skipped" not in column(page, 2)


def test_a_heading_sorts_by_value_both_ways_with_unknown_figures_last(page):
    find(page, "#filter").send_keys("/")  # a search takes in the skipped rows
    find(page, "#show-all").click()
    find(page, "#rows th:nth-child(3)").click()
    assert column(page, 3)[:2] == ["5.000 ms", "3.000 ms"]
    find(page, "#rows th:nth-child(3)").click()
    assert column(page, 3)[0] == "4.194 µs"
    assert column(page, 3)[-3:] == ["5.000 ms", "–", "–"]
    find(page, "#rows th:nth-child(1)").click()
    fillers = [name for name in column(page, 1) if name.startswith("filler")]
    assert fillers[8:11] == ["filler/8", "filler/9", "filler/10"]


def test_the_table_filters_by_words_and_by_verdict(page):
    find(page, "#filter").send_keys("TUNED 50000")
    assert column(page, 1) == ["kernel/tuned/float/50000"]
    assert find(page, "#shown").text == f"1 of {ROWS}"
    find(page, "a[data-verdict=skipped]").click()
    assert column(page, 2) == ["skipped"] * 2
    find(page, "option[value=faster]").click()
    assert column(page, 1) == ["reduce/1024"]


@pytest.mark.parametrize("words", ["tuned 2^26", "tuned/float/67108864/manual_time"])
def test_the_filter_takes_the_shown_name_and_the_stored_one(page, words):
    find(page, "#filter").send_keys(words)
    assert column(page, 1) == ["kernel/tuned/float/2^26"]


@pytest.mark.parametrize("name", samples.HOSTILE_NAMES[:3])
def test_a_row_opens_on_every_process_and_its_name_stays_text(page, name):
    find(page, "#filter").send_keys(name)
    assert column(page, 1) == [name]
    find(page, "#rows tbody button").click()
    assert len(page.find_elements("css selector", ".opened .strip i")) == 20
    first = samples.row(name)["base_process_seconds"][0]
    unit, factor = time_unit(first)
    assert f"base: {first * factor:#.4g} {unit}" in find(page, ".opened").text
    assert find(page, ".opened .command code").text.endswith(f"--filter '{name}'")
    assert page.find_elements("css selector", "b, img") == []


def test_nothing_sticks_out_on_a_phone(page):
    view(page, 340, "light")
    find(page, "#rows tbody button").click()
    assert page.execute_script("return document.documentElement.scrollWidth") <= 340


def test_the_page_and_its_plots_follow_dark_mode(page):
    def colors():
        text = find(page, "#plot-bandwidth-float > svg > g > g > text")
        return find(page, "body").value_of_css_property("color"), text.value_of_css_property("fill")

    assert colors() == ("rgba(27, 34, 48, 1)", "rgb(27, 34, 48)")
    view(page, 1200, "dark")
    assert colors() == ("rgba(231, 234, 239, 1)", "rgb(231, 234, 239)")
