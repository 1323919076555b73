"""How natural language processing works, in Chinese and English. Start at `nlpdemo.api`."""

from nlpdemo import settings, telemetry

__version__ = "0.1.0"

settings.follow_cpu_quota()
telemetry.turn_off()
