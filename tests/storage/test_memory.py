from twisted.trial.unittest import TestCase

from tests.storage.contract import StoreContract
from twistedgames.storage.memory import MemoryStore


class MemoryTests(StoreContract, TestCase):
    async def make_store(self, now):
        return MemoryStore(now)
