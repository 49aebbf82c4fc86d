"""`twistedgames check-config`: would the daemon accept this file?"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from twistedgames.daemon.config.settings import SECRETS, BadConfig, Settings, differences
from twistedgames.daemon.config.sources import Config, load_certificate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument(
        "--show", action="store_true", help="list the settings that differ from the defaults"
    )


def run(options: Namespace) -> int:
    try:
        settings = Config(file=options.file.expanduser().absolute()).load()
        load_certificate(settings)
    except BadConfig as error:
        raise SystemExit(f"twistedgames: {error}") from None
    if options.show:
        for name, value in differences(Settings(), settings).items():
            print(f"{name} = {'(hidden)' if name in SECRETS else _spelt(value)}")
    else:
        print(f"{options.file} is good.")
    return 0


def _spelt(value: object) -> str:
    return json.dumps("off" if value is None else value, default=str)
