import numpy as np
import pytest

torch = pytest.importorskip("torch")

from apps.analysis.model import Model  # noqa: E402
from apps.analysis.training import encoders, trainer  # noqa: E402
from apps.analysis.training.dataset import Dataset, Tasks  # noqa: E402
from apps.analysis.training.examples import Example, read_examples  # noqa: E402
from apps.analysis.training.export import export  # noqa: E402
from apps.analysis.training.network import Network  # noqa: E402


@pytest.fixture
def examples(labelled_file):
    return read_examples(labelled_file)


@pytest.fixture
def tokenizer(tiny_encoder):
    return encoders.load_tokenizer(tiny_encoder, keep_case=False)


@pytest.fixture
def new_network(tiny_encoder, examples):
    def new_network(**config):
        torch.manual_seed(0)
        return Network(encoders.load_encoder(tiny_encoder, **config), Tasks.of(examples))

    return new_network


def test_an_interrupted_run_resumes_to_the_same_weights(
    new_network, tokenizer, examples, tmp_path, monkeypatch
):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    data = Dataset.labelled(tokenizer, examples, Tasks.of(examples))
    schedule, log = trainer.Schedule(epochs=3, batch=16, dropout=0), []

    def run(report):
        trainer.fit(network := new_network(), data, data, schedule, tmp_path / "checkpoint", report)
        return network.state_dict()

    def interrupt(message):
        if message.startswith("Epoch 2"):
            raise KeyboardInterrupt

    unbroken = run(print)
    with pytest.raises(KeyboardInterrupt):
        run(interrupt)
    torch.testing.assert_close(run(log.append), unbroken)
    assert log[0] == "Resuming at step 5 of 9."
    assert not (tmp_path / "checkpoint").exists()


@pytest.mark.parametrize("crf", [True, False])
def test_an_unknown_label_teaches_nothing(new_network, tokenizer, crf):
    network = new_network()
    data = Dataset.labelled(tokenizer, [Example("di Palu"), Example("")], network.tasks)
    batch = data.batch(*data.batches(2)[0])
    assert network.loss(batch, network(batch), crf) == 0


@pytest.mark.parametrize("activation", ["gelu", "quick_gelu"])
def test_the_int8_file_computes_what_the_network_does(new_network, tokenizer, examples, tmp_path, activation):
    network, texts = new_network(hidden_act=activation), [example.text for example in examples]
    for weights in network.parameters():
        weights.data += 0.1 * torch.randn_like(weights)  # So that biases and attention matter.
    export(network, tokenizer, examples, tmp_path / "own.model")
    expected = trainer.infer(network, Dataset.unlabelled(tokenizer, texts), ("vector",))["vector"].float()
    vectors = np.array([each.vector for each in Model.load(tmp_path / "own.model").predict(texts)]) / 127
    assert vectors == pytest.approx(torch.nn.functional.normalize(expected).numpy(), abs=0.015)
