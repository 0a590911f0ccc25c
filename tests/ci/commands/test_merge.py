import json
import subprocess


def write_shard(folder, index, count, verdict="same"):
    folder.mkdir(parents=True)
    document = {
        "version": 1,
        "verdict": "regression" if verdict == "slower" else "pass",
        "shard": {"index": index, "count": count},
        "benchmarks": [{"name": f"row/{index}", "verdict": verdict}],
    }
    (folder / "verdict.json").write_text(json.dumps(document))


def merge(gpugate, *arguments):
    return subprocess.run(
        [gpugate, "merge", *arguments], capture_output=True, text=True, check=False
    )


def test_finds_the_shards_and_passes_over_its_own_earlier_report(gpugate, tmp_path):
    write_shard(tmp_path / "one", 1, 2)
    write_shard(tmp_path / "two" / "report", 2, 2, "slower")
    out = tmp_path / "merged"
    write_shard(out, 1, 2)
    assert merge(gpugate, tmp_path, "--out", out).returncode == 1
    rows = json.loads((out / "verdict.json").read_text())["benchmarks"]
    assert sorted(row["name"] for row in rows) == ["row/1", "row/2"]
    assert (out / "summary.md").exists()
    assert (out / "junit.xml").exists()


def test_a_shard_that_wrote_no_verdict_is_broken(gpugate, tmp_path):
    write_shard(tmp_path / "one", 1, 2)
    (tmp_path / "two").mkdir()
    result = merge(gpugate, tmp_path / "one", tmp_path / "two", "--format", "json")
    assert result.returncode == 4
    assert "shard 2/2 is missing" in json.loads(result.stdout)["failures"]


def test_a_foreign_file_is_named(gpugate, tmp_path):
    (tmp_path / "other.json").write_text("[]")
    result = merge(gpugate, tmp_path / "other.json")
    assert result.returncode == 2
    assert "other.json" in result.stderr
