import sys

from topicgrove.cli import main

sys.exit(main())
