from sandbox import run


def test_names_what_a_bare_machine_lacks_and_what_that_costs(gpugate, tmp_path):
    output = run(gpugate, "doctor", cwd=tmp_path, env={"PATH": tmp_path}).stdout
    for subject in ("CMake", "git", "curl", "config"):
        assert f"lacking  {subject} " in output
    assert "--against" in output
    assert "ok       report package" in output


def test_says_whether_hardware_counters_have_their_tool(gpugate, tmp_path):
    for tool, line in (("/bin/true", "ok       ncu "), ("/no/ncu", "lacking  ncu ")):
        assert line in run(gpugate, "doctor", cwd=tmp_path, env={"GPUGATE_NCU": tool}).stdout


def test_shows_versions_and_a_mistake_in_the_config(gpugate, tmp_path):
    (tmp_path / "gpugate.yaml").write_text("version: 1\nbenchmraks: []\n")
    output = run(gpugate, "doctor", cwd=tmp_path).stdout
    assert "git version" in output
    assert "gpugate.yaml:2" in output
