import pytest
from mock_service import MockService
from python_project import PythonProject
from sandbox import need
from team import Team


@pytest.fixture
def service(tmp_path):
    need("curl")
    with MockService(tmp_path / "server") as server:
        yield server
        server.shutdown()


@pytest.fixture
def team(tmp_path, service, gpugate):
    return Team(tmp_path, service, gpugate)


@pytest.fixture(params=["github", "gitlab"])
def job_of(request, team):
    """Makes the variables of a job, on each service in turn."""
    return getattr(team, request.param)


@pytest.fixture
def python_project(tmp_path, gpugate):
    if not (gpugate.parent.parent / "lib/gpugate/python").exists():
        pytest.skip("this build has no harness")
    (tmp_path / "my project").mkdir()
    return PythonProject(tmp_path / "my project", gpugate)


@pytest.fixture(scope="session")
def templates(repository):
    return repository / "ci/templates"
