"""The build step that puts the browser's runtime in the package. pyproject.toml names it."""

import runpy
from pathlib import Path

from setuptools.command.build_py import build_py

HERE = Path(__file__).resolve().parent


class BuildWithRuntime(build_py):  # type: ignore[misc]
    """Builds the package with the runtime, or else without it."""

    def run(self) -> None:
        super().run()
        # paizhuo cannot be imported yet.
        supply, contents = (runpy.run_path(str(HERE / f)) for f in ("supply.py", "contents.py"))
        package = (
            HERE if self.editable_mode else Path(self.build_lib, "paizhuo/widgets/web/runtime")
        )
        try:
            supply["build"](contents["own_files"](HERE.parents[2]), package / "built")
        except supply["Unobtainable"] as error:
            self.warn(f"building without the runtime for phones: {error}")
