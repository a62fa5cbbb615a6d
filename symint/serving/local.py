"""The backend for one machine, where one pool of workers holds the models and does all the work."""

from symint.distributed.monitoring.metrics import Recorder
from symint.errors import InputError
from symint.serving.jobs import Document, Job
from symint.serving.replies import Reply
from symint.serving.runner import Runner
from symint.serving.sets import Sets
from symint.serving.settings import Limits
from symint.serving.workers.messages import Equipment


class LocalBackend:
    def __init__(self, sets: Sets, limits: Limits, meter: Recorder) -> None:
        self.sets, self.deployments = sets, sets.model_names
        equipment = Equipment(sets.keys, has_models=True, has_sympy=True, has_calculator=True)
        self.runner = Runner(limits, equipment, meter)

    async def start(self) -> None:
        self.sets.follow()
        pool = self.runner.pool
        await pool.start(pool.quick, pool.slow, pool.sympy)

    async def run(self, job: Job) -> list[Reply] | InputError:
        return await self.runner.run(job)

    async def health(self) -> Document:
        return {"status": "ok", "down": []}
