"""The fixture `hsaco_device`, which runs a test on each chosen chip."""

from __future__ import annotations

from collections.abc import Iterator

import pytest

from ._device import Device


def pytest_addoption(parser: pytest.Parser) -> None:
    chips = "the chips to emulate, between commas; 'gpu' is this machine's own"
    parser.addoption("--hsaco-chips", help=chips)
    parser.addini("hsaco_chips", chips, default="gfx942")


def pytest_configure(config: pytest.Config) -> None:
    marker = "hsaco(chips=None, **options): limit a test to some chips, and set Device's options"
    config.addinivalue_line("markers", marker)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "hsaco_chip" in metafunc.fixturenames:
        chips = metafunc.config.getoption("hsaco_chips") or metafunc.config.getini("hsaco_chips")
        metafunc.parametrize("hsaco_chip", chips.replace(",", " ").split())


@pytest.fixture
def hsaco_device(hsaco_chip: str, request: pytest.FixtureRequest) -> Iterator[Device]:
    """A device of the test's own, with the emulator's checks on."""
    marker = request.node.get_closest_marker("hsaco")
    options = dict(marker.kwargs) if marker else {}
    suited = options.pop("chips", None)
    if hsaco_chip == "gpu":
        device = Device("gpu", **options)
    else:
        options.setdefault("check", True)
        device = Device("emulator", chip=hsaco_chip, **options)
    with device:
        if suited and device.chip not in (suited.split(",") if isinstance(suited, str) else suited):
            pytest.skip(f"not for {device.chip}")
        yield device
        # Another holder would keep the device open, and with it a failure.
        device.reset()
