import os

from hypothesis import HealthCheck, settings

# Seeded and short. MGCC_EXAMPLES=N runs N fresh examples of each property instead.
settings.register_profile(
    "mgcc",
    max_examples=int(os.environ.get("MGCC_EXAMPLES", 30)),
    derandomize="MGCC_EXAMPLES" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("mgcc")
