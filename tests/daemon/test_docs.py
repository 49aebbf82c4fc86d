"""The operator's pages against the source."""

import ast
import re
from pathlib import Path

from attrs import asdict

from tests.daemon.support import DaemonCase
from twistedgames.daemon.config.settings import SETTINGS, spelt
from twistedgames.daemon.metrics import Metrics
from twistedgames.server.limits import Limits

ROOT = Path(__file__).parents[2]
EVENT = re.compile(r"[a-z]+\.[a-z_]+")
# The calls that take an event's name, and the variable that holds one.
LOGGING = re.compile(r"\blog\b|_log\b|\.tell\(|^LogEntry\(|^cls\(event|^event =")


def rows(page, heading, until="\0"):
    """The cells of each table row, by the word in its first."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    section = text.partition(f"\n## {heading}\n")[2].partition(f"\n## {until}\n")[0]
    found = re.findall(r"^\| `([\w.-]+)` \|(.*)\|$", section, re.MULTILINE | re.ASCII)
    return {word: [cell.strip() for cell in rest.split("|")] for word, rest in found}


def logged_events():
    """Each event's name, and the levels that can be told from its calls."""
    events = {}
    for path in (ROOT / "twistedgames").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call):
                values = node.args
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.IfExp):
                values = [node.value.body, node.value.orelse]
            else:
                continue
            for name in (str(value.value) for value in values if isinstance(value, ast.Constant)):
                if EVENT.fullmatch(name) and LOGGING.search(ast.unparse(node)):
                    method = getattr(getattr(node, "func", None), "attr", "")
                    levels = {method.replace("failure", "error")}
                    events.setdefault(name, set()).update(
                        levels & {"debug", "info", "warn", "error"}
                    )
    return events


class DocsTests(DaemonCase):
    def test_every_event_is_listed_with_its_level(self):
        listed, logged = rows("log.md", "Events"), logged_events()
        self.assertEqual(listed.keys() ^ logged.keys(), set(), "docs/log.md is out of step")
        for name, levels in logged.items():
            self.assertLessEqual(levels, {listed[name][0]}, name)

    def test_every_setting_is_listed_with_whether_it_reloads(self):
        listed = {key: cells[1] for key, cells in rows("config.md", "Settings", "Limits").items()}
        live = {spelt(name): "yes" if each.live else "no" for name, each in SETTINGS.items()}
        self.assertEqual(listed, live)

    def test_every_limit_is_listed_with_its_default(self):
        listed = {key: float(cells[0]) for key, cells in rows("config.md", "Limits").items()}
        self.assertEqual(listed, {spelt(name): value for name, value in asdict(Limits()).items()})

    def test_every_metric_is_listed(self):
        text = Metrics(self.server, self.writer).text().decode()
        served = set(re.findall(r"^# TYPE twistedgames_(\w+)(?<!_created) ", text, re.MULTILINE))
        self.assertEqual(rows("operators.md", "Metrics", "Backup").keys() ^ served, set())
