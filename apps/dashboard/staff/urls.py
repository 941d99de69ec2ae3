from django.urls import path, re_path

from apps.dashboard.sets import urls as sets
from apps.dashboard.signals import urls as signals
from apps.dashboard.staff import audits, overview, review, teaching
from apps.dashboard.staff.access import CORRECT, READ, TEACH, needs
from apps.dashboard.topics import urls as topics

urlpatterns = [
    path("review/", needs(CORRECT, review.screen), name="review"),
    path("review/take/", needs(CORRECT, review.take), name="review_take"),
    path("review/save/", needs(CORRECT, review.save), name="review_save"),
    path("review/undo/", needs(CORRECT, review.undo), name="review_undo"),
    path("review/leave/", needs(CORRECT, review.leave), name="review_leave"),
    *sets.staff,
    *signals.staff,
    *topics.staff,
    path("teach/", needs(TEACH, teaching.page), name="teach"),
    path("audit/", needs(READ, audits.page), name="audit"),
    re_path(
        r"^run/(?P<pk>[0-9]+)/(?P<action>collect|backfill|retry|label)/$",
        needs("ingest.change_monitor", overview.run),
        name="run",
    ),
    path("run/task/<slug:pk>/", needs("django_q.change_failure", overview.retry_task), name="retry_task"),
]
