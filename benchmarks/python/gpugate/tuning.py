"""Notes which configuration Triton's autotuner chooses, so that the gate can name a change."""

import sys
from collections.abc import Callable
from typing import Any

import pytest

from gpugate.names import as_word

TAG_PREFIX = "gpugate_tuned:"


def choices_during(run: Callable[[], object]) -> dict[str, str]:
    """Returns a tag for each tuned kernel that `run` launches."""
    tags: dict[str, str] = {}
    with pytest.MonkeyPatch.context() as patch:
        if module := sys.modules.get("triton.runtime.autotuner"):
            launch = module.Autotuner.run

            def launch_and_note(tuner: Any, *arguments: object, **keywords: object) -> object:
                result = launch(tuner, *arguments, **keywords)
                tags[TAG_PREFIX + as_word(tuner.base_fn.__name__)] = ",".join(
                    f"{as_word(key)}:{as_word(str(value))}"
                    for key, value in tuner.best_config.all_kwargs().items()
                )
                return result

            patch.setattr(module.Autotuner, "run", launch_and_note)
        run()
    return tags
