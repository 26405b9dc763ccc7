"""`goodtg` and `goodtl`: activate the plugin, then hand over to GOOD."""

import sys
from collections.abc import Sequence

import good_issd
from good_issd.cli.exits import plain_errors
from good_issd.errors import InputError

_GOODTG_HELP = """\
usage: goodtg --config_path CONFIG [--set NAME=VALUE ...] [GOOD's flags]

Train one run with GOOD, for example:
  goodtg --config_path GOOD_configs/GOODMotif/basis/covariate/iSSD.yaml

  --config_path CONFIG  looked for in the working folder, GOOD's configs, then the packaged ones
  --set NAME=VALUE      a named setting, such as edge_budget=0.75
  --exp_round N         the round, which sets the seed
  --tr_ctn              resume an interrupted run
  --task test           load the selected weights and evaluate them
  --max_epoch, --lr, --train_bs, --dim_hidden, --model_layer, --ood_param, --extra_param, --gpu_idx
                        and GOOD's other flags

Runs are stored under GOOD_STORAGE_DIR. `good-issd doctor` shows what is in use."""
_OUT_OF_MEMORY = 88  # the status that GOOD's own goodtg uses


def goodtg(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    if {"-h", "--help"} & set(argv):
        print(_GOODTG_HELP)
        return
    with plain_errors():
        good_issd.activate()
        import torch

        from good_issd.host.registration import run_goodtg

        try:
            run_goodtg(argv)
        except torch.OutOfMemoryError as error:
            print(f"error: {error}", file=sys.stderr)
            sys.exit(_OUT_OF_MEMORY)


def goodtl(argv: Sequence[str] | None = None) -> None:
    from good_issd.host.locate import good_version

    with plain_errors():
        if good_version() == "0.1.0":
            raise InputError(
                "GOOD 0.1.0 has no launchers. Use `good-issd sweep` and `good-issd leaderboard`, "
                "or put a checkout of GOOD 1.1.1 on PYTHONPATH"
            )
        good_issd.activate()
        from good_issd.host.launching import launch

        launch(argv)


if __name__ == "__main__":
    goodtg()
