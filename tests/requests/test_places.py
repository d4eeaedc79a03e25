"""What is particular to each store and artifact service."""

import io
import shutil

import pytest
from google.adk.artifacts import FileArtifactService, InMemoryArtifactService
from google.adk.cli.utils.local_storage import PerAgentDatabaseSessionService, PerAgentFileArtifactService
from google.adk.sessions import InMemorySessionService

from adk_memory import RedactingSessionService, create_memory_service, erase_user, export_user
from tests.requests.places import ANA, ANAS, BEN, BENS, COUNTS, Export, counts, fill, traces
from tests.support.adk import make_event
from tests.support.bucket import Bucket
from tests.support.mem0_server import Mem0Server
from tests.support.vectors import WordEmbedder
from tests.support.vertex_server import VertexServer, open_bank
from tests.support.vertex_sessions import VertexSessions


async def exported(who, **places):
    file = io.BytesIO()
    assert (await export_user(file, **who, **places)).is_complete
    return Export(file)


@pytest.fixture
async def memory(request, tmp_path, monkeypatch):
    with Mem0Server() as mem0, VertexServer() as bank:
        for name, value in mem0.environment.items():
            monkeypatch.setenv(name, value)
        if request.param == "bank":
            service = open_bank(bank, privacy="off")
        elif request.param in ("memory", "mem0"):
            service = create_memory_service(f"{request.param}://", privacy="off")
        else:
            uri = f"{request.param}:///{tmp_path}/store"
            service = create_memory_service(uri, privacy="off", embedder=WordEmbedder())
        yield service
        await service.close()


@pytest.mark.parametrize(
    ("memory", "says"),
    [("memory", None), ("chroma", "Chroma"), ("lancedb", None), ("mem0", "disks"), ("bank", "disks")],
    indirect=["memory"],
)
async def test_each_back_end_is_exported_and_erased_and_says_what_stays(memory, says):
    await fill(ANA, ANAS, memory_service=memory)
    await fill(BEN, BENS, memory_service=memory)
    assert (await exported(ANA, memory_service=memory)).holds(ANAS + BENS) == ["penicillin", "lisinopril", "cello"]
    receipt = await erase_user(**ANA, memory_service=memory)
    assert (receipt.is_complete, counts(receipt)) == (True, {"memory": {"memories": 3}})
    assert receipt["memory"].outcome == ("marked_deleted" if says else "erased")
    assert says in receipt["memory"].reason if says else receipt["memory"].reason is None
    assert ("only marked as deleted" in str(receipt).splitlines()[0]) == bool(says)
    assert (await exported(ANA, memory_service=memory)).holds(ANAS) == []
    assert (await exported(BEN, memory_service=memory)).holds(BENS) == ["peanuts", "metformin", "banjo"]


@pytest.fixture(params=["in_memory", "folders"])
def files(request, tmp_path):
    return InMemoryArtifactService() if request.param == "in_memory" else FileArtifactService(tmp_path / "files")


async def save(files, user, session, name, text="gout"):
    await files.save_artifact(app_name="app", user_id=user, session_id=session, filename=name, artifact={"text": text})


async def test_odd_ids_and_names_are_found_and_users_with_like_ids_are_spared(files):
    own = [("a/b", "x"), ("artifacts", "artifacts/x"), ("50%2F", "x"), ("s", "x"), ("s", "x/y"), (None, "x")]
    for number, (session, name) in enumerate(own):
        await save(files, "ana", session, name, f"own {number}")
    for user in ("ana/s", "ana2", "an"):
        await save(files, user, "s", "x", "other")
    export = await exported(ANA, artifact_service=files)
    assert sorted(text for name, text in export.members.items() if name.startswith("files/")) == [
        f"own {number}".encode() for number in range(len(own))
    ]
    assert (await erase_user(**ANA, artifact_service=files))["artifacts"].counts["files"] == len(own)
    for user in ("ana/s", "ana2", "an"):
        assert await files.load_artifact(app_name="app", user_id=user, session_id="s", filename="x")


@pytest.mark.parametrize("user", ["..", "../users/ana", "u:7", "*"])
async def test_an_id_that_can_have_no_files_reaches_nobody_elses(files, user):
    await save(files, "ana", "s", "x")
    receipt = await erase_user(app_name="app", user_id=user, artifact_service=files)
    assert (receipt.is_complete, receipt["artifacts"].counts["files"]) == (True, 0)
    assert await files.load_artifact(**ANA, session_id="s", filename="x")


async def test_the_remains_of_a_killed_save_go_too(tmp_path):
    await save(files := FileArtifactService(tmp_path), "ana", "s", "x")
    version = next(tmp_path.rglob("0"))
    version.rename(version.with_name(".0.pending"))
    await erase_user(**ANA, artifact_service=files)
    assert traces(tmp_path, ["gout"]) == []


async def test_a_folder_that_is_gone_is_no_empty_one(tmp_path):
    files = FileArtifactService(tmp_path / "mount")
    shutil.rmtree(files.root_dir)
    assert (await erase_user(**ANA, artifact_service=files))["artifacts"].outcome == "unreachable"


async def test_the_services_of_adk_web(tmp_path):
    places = {
        "session_service": PerAgentDatabaseSessionService(agents_root=tmp_path),
        "artifact_service": PerAgentFileArtifactService(agents_root=tmp_path),
    }
    await fill(ANA, ANAS, **places)
    await save(FileArtifactService(tmp_path / ".adk/artifacts"), "ana", "old", "x")
    receipt = await erase_user(**ANA, **places)
    assert (receipt["user_state"].outcome, receipt["artifacts"].counts["files"]) == ("erased", 4)
    assert receipt["sessions"].counts == COUNTS["sessions"]
    assert traces(tmp_path, ANAS) == []


async def test_a_bucket_is_searched_by_prefix():
    own, others = ["app/ana/gone/x/0", "app/ana/gone/x/1", "app/ana/user/user:a/b/0"], {"app/ana2/s/x/0"}
    with Bucket(*own, *others) as bucket:
        assert (await exported(ANA, artifact_service=bucket.service())).holds([*own, *others]) == own
        line = (await erase_user(**ANA, artifact_service=bucket.service()))["artifacts"]
    assert (line.outcome, line.counts, set(bucket.objects)) == ("marked_deleted", {"files": 2, "versions": 3}, others)


async def test_an_object_that_may_be_another_users_is_left_and_reported():
    await (sessions := InMemorySessionService()).create_session(**ANA, session_id="s1")
    with Bucket("app/ana/s1/scans/x/0", "app/ana/maria/s1/x/0") as bucket:
        receipt = await erase_user(**ANA, artifact_service=bucket.service(), session_service=sessions)
    assert (receipt.is_complete, set(bucket.objects)) == (False, {"app/ana/maria/s1/x/0"})
    assert "1 object" in receipt["artifacts"].reason


async def test_on_a_shared_vertex_engine_only_the_apps_own_sessions_go():
    with VertexSessions() as vertex:
        bare = vertex.service()
        wrapped = RedactingSessionService(bare, privacy="off")
        for app, id in [("app", "own"), ("other", "theirs")]:
            await wrapped.create_session(app_name=app, user_id="ana", session_id=id, state={"topic": id})
        assert (await exported(ANA, session_service=bare)).holds(["own", "theirs"]) == ["own"]
        assert (await erase_user(**ANA, session_service=bare)).is_complete
        assert list(vertex.sessions) == ["theirs"]

        for id in ("continued", "unknown"):
            await bare.create_session(**ANA, session_id=id)
        await wrapped.append_event(await wrapped.get_session(**ANA, session_id="continued"), make_event("Hello."))
        receipt = await erase_user(**ANA, session_service=bare)
        assert (receipt.is_complete, list(vertex.sessions)) == (False, ["theirs", "unknown"])
        assert "give 42 as the app's name" in receipt["sessions"].reason
        assert (await erase_user(app_name="42", user_id="ana", session_service=bare)).is_complete
        assert vertex.sessions == {}
