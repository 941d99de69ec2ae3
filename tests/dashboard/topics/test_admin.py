import pytest
from django.contrib.auth.models import Group, Permission, User
from django_q.models import OrmQ

from apps.analysis.models.topics import Topic
from apps.analysis.topics import catalogue
from tests.factories import monitor
from tests.subjects import surveyed

LIST = "/admin/analysis/topic/"


def sign_in(client, role):
    if role != "stranger":
        user = User.objects.create(username=role, is_staff=True, is_superuser=role == "administrator")
        user.groups.set(Group.objects.filter(name=role))
        client.force_login(user)
        return user
    return None


def act(client, action, *topics):
    return client.post(LIST, {"action": action, "_selected_action": [one.pk for one in topics]}, follow=True)


def names():
    return [entry.name for entry in catalogue.shown(monitor())]


@pytest.mark.parametrize(
    ("role", "reads", "edits"),
    [
        ("stranger", False, False),
        ("Viewer", True, False),
        ("Curator", True, True),
        ("administrator", True, True),
    ],
)
def test_viewers_read_and_curators_edit(client, topics, role, reads, edits):
    sign_in(client, role)
    form = f"{LIST}{topics['banjir'].pk}/change/"
    assert [client.get(url).status_code == 200 for url in (LIST, form)] == [reads, reads]
    client.post(form, {"staff_name": "Bencana", "initial-staff_name": ""})
    act(client, "merge", topics["banjir"], topics["gempa"])
    act(client, "hide", topics["mudik"])
    assert (len(names()), "Bencana" in names()) == ((2, True) if edits else (4, False))


def test_a_merge_takes_the_name_that_staff_gave_and_can_be_undone(admin_client, topics):
    Topic.objects.filter(pk=topics["gempa"].pk).update(staff_name="Bencana")
    act(admin_client, "merge", topics["banjir"], topics["vaksin"])
    act(admin_client, "merge", topics["banjir"], topics["gempa"])
    assert set(names()) == {"Bencana", topics["mudik"].name}
    act(admin_client, "separate", topics["gempa"])
    assert len(names()) == 4


def test_a_merge_needs_two_topics_of_one_monitor(admin_client, topics):
    for chosen in ([topics["banjir"]], [topics["banjir"], surveyed("other")["banjir"]]):
        assert "Choose two or more topics of one monitor" in act(admin_client, "merge", *chosen).text
    assert not Topic.objects.exclude(merged_into=None).exists()


def test_saving_an_old_page_keeps_what_a_colleague_changed(admin_client, topics):
    floods = Topic.objects.filter(pk=topics["banjir"].pk)
    floods.update(hidden=True)
    old = {"staff_name": "Bencana", "initial-staff_name": "", "initial-hidden": "False"}
    admin_client.post(f"{LIST}{topics['banjir'].pk}/change/", old)
    assert floods.values_list("staff_name", "hidden").get() == ("Bencana", True)


def test_private_topics_need_leave_to_see_private_monitors(client, topics):
    secret = surveyed("secret", public=False)["banjir"]
    sign_in(client, "outsider").user_permissions.set(Permission.objects.filter(codename="change_topic"))
    assert set(client.get(LIST, {"q": "banjir"}).context["cl"].result_list) == {topics["banjir"]}
    assert client.get(f"{LIST}{secret.pk}/change/").status_code == 302


def test_staff_can_have_the_topics_found_again(admin_client, topics, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        act(admin_client, "find_again", *topics.values())
    assert [queued.args() for queued in OrmQ.objects.all()] == [(monitor().pk,)]
