"""Voilà with one kernel for all its pages, so that a reload finds the table still running."""

import asyncio
import os
from typing import Any

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets.config import Config
from voila.app import Voila

# Widgets are loaded from blobs, and their manager compiles its schemas as it starts.
_NOTHING_FROM_ELSEWHERE = (
    "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
)


# Its methods are coroutines, though it inherits the annotations of ones that are not.
_Manager: Any = AsyncMappingKernelManager


class OneKernel(_Manager):  # type: ignore[misc]
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._starting = asyncio.Lock()
        self._ending = False

    async def start_kernel(self, **options: Any) -> str:
        async with self._starting:
            running: list[str] = self.list_kernel_ids()
            return running[0] if running else await super().start_kernel(**options)

    async def shutdown_kernel(self, kernel_id: str, *how: Any, **options: Any) -> None:
        """A page that closes asks for this, and is ignored."""
        if self._ending:
            await super().shutdown_kernel(kernel_id, *how, **options)

    async def shutdown_all(self, now: bool = False) -> None:
        self._ending = True
        await super().shutdown_all(now)


if __name__ == "__main__":
    config = Config()
    config.Voila.token = os.environ["JUPYTER_TOKEN"]
    config.Voila.tornado_settings = {
        "allow_remote_access": False,
        "headers": {"Content-Security-Policy": _NOTHING_FROM_ELSEWHERE},
    }
    config.VoilaConfiguration.template = "paizhuo"
    config.VoilaConfiguration.allow_template_override = "NO"
    config.VoilaConfiguration.multi_kernel_manager_class = OneKernel
    Voila.launch_instance(config=config)
