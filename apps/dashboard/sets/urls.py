from django.urls import path, re_path

from apps.dashboard.sets import bench, branches
from apps.dashboard.sets.api import LabelsView
from apps.dashboard.staff.access import READ_PRIVATE, needs
from apps.dashboard.views import Page

# A set draws on the headlines of all its monitors, private ones too.
SEE, ADD, REMOVE, TRAIN, ADOPT = (
    [READ_PRIVATE, f"analysis.{name}"]
    for name in ("view_labelset", "add_examplesource", "delete_examplesource", "add_head", "change_head")
)

pages = [path("labels/", Page.as_view(template_name="dashboard/labels.html"), name="labels")]
api = [path("labels/", LabelsView.as_view(), name="labels")]
staff = [
    path("branch/", needs(ADD, branches.page), name="set_branch"),
    path("sets/<slug:slug>/", needs(SEE, bench.page), name="set"),
    re_path(
        r"^sets/(?P<slug>[-\w]+)/(?P<part>train|test)\.jsonl$", needs(SEE, bench.export), name="set_export"
    ),
    path("sets/<slug:slug>/upload/", needs(ADD, bench.upload), name="set_upload"),
    path("sets/<slug:slug>/remove/<int:pk>/", needs(REMOVE, bench.remove), name="set_remove"),
    path("sets/<slug:slug>/train/", needs(TRAIN, bench.train), name="set_train"),
    path("sets/<slug:slug>/adopt/<int:pk>/", needs(ADOPT, bench.adopt), name="set_adopt"),
    path("sets/<slug:slug>/roll-back/<int:pk>/", needs(ADOPT, bench.roll_back), name="set_roll_back"),
]
