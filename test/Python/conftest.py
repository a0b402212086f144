import hsaco
import pytest


@pytest.fixture
def device():
    with hsaco.Device("emulator", chip="gfx942", check=True) as opened:
        yield opened


@pytest.fixture
def load(device):
    """Compiles one kernel `k`, in whose body %i is the thread's number."""

    def load_kernel(parameters, body, **options):
        source = f"""gpu.module @m {{
          gpu.func @k({parameters}) kernel {{
            %i = gpu.global_id x
            {body}
            gpu.return
          }}
        }}"""
        return device.load(device.compile(source, **options))["k"]

    return load_kernel
