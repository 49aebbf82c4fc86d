import sys

from twistedgames.cli import main

sys.exit(main())
