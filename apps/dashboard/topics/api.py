"""The endpoints for topics and for search by meaning. Only a request to one loads numpy and the model."""

from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response

from apps.analysis.models import Fact
from apps.dashboard.api.endpoint import Endpoint, documented
from apps.dashboard.topics import shapes


class TopicsView(Endpoint):
    cost = 5

    @documented("topics", shapes.Topics, shapes.TopicOptions, section="Topics")
    def get(self, request: Request) -> Response:
        """The topics of the selected headlines, largest first, and their tree."""
        from apps.dashboard.topics.figures import topic_figures

        options = self.read(shapes.TopicOptions)
        return Response(
            topic_figures(self.select(one_monitor=True), options.get("interval"), options.get("limit"))
        )


class SearchView(Endpoint):
    cost = 20

    @documented("search", shapes.Closest, shapes.SearchOptions, section="Topics")
    def get(self, request: Request) -> Response:
        """The topics and headlines closest in meaning to a text, among those that `headlines/` lists."""
        from apps.analysis.topics.meaning import of_text
        from apps.dashboard.topics.figures import search_figures

        options, selection = self.read(shapes.SearchOptions), self.select()
        return Response(
            search_figures(selection, selection.facts(), of_text(options["about"]), options["limit"])
        )


class SimilarView(Endpoint):
    cost = 20

    @documented("similar", shapes.Closest, shapes.SimilarOptions, section="Topics")
    def get(self, request: Request, id: int) -> Response:
        """More like this headline, leaving out its own copies. It need only be in one of the monitors."""
        from apps.analysis.topics.meaning import of_headline
        from apps.dashboard.topics.figures import search_figures

        options, selection = self.read(shapes.SimilarOptions), self.select()
        if not (fact := Fact.objects.filter(headline=id, monitor__in=selection.monitors).first()):
            raise exceptions.NotFound(_("There is no such headline."))
        others = selection.facts().exclude(story=fact.story)
        return Response(search_figures(selection, others, of_headline(id), options["limit"]))
