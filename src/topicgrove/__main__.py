import sys

from topicgrove.cli import program

sys.exit(program())
