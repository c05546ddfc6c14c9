import pytest

from desktop_app.cli.main import main


@pytest.fixture
def danqing(tmp_path, monkeypatch, capsys):
    """Run a command line in the test's folder. Gives the exit status and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, capsys.readouterr().err

    return run
