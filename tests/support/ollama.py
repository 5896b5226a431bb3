"""The endpoints through which a local Ollama describes and loads its models."""

from dataclasses import dataclass

from .exchange import Json


@dataclass
class LocalModel:
    family: str = "llama"
    parameter_size: str = "4.0B"
    size: int = 2_500_000_000
    trained_context: int = 131_072  # what /api/show reports
    loaded_context: int = 4096  # what /api/ps reports, and all that the model really reads
    capabilities: tuple[str, ...] = ("completion",)
    remote_host: str | None = None  # set for a cloud model
    loaded: bool = False


class Ollama:
    def __init__(self) -> None:
        self.models: dict[str, LocalModel] = {}

    def add(self, name: str, model: LocalModel | None = None) -> LocalModel:
        self.models[name] = model or LocalModel()
        return self.models[name]

    def serve(self, method: str, path: str, body: Json) -> tuple[int, Json] | None:
        """The status and body for one of Ollama's own endpoints, or None for any other."""
        if (method, path) == ("GET", "/api/tags"):
            return 200, {"models": [self._row(name) for name in self.models]}
        if (method, path) == ("GET", "/api/ps"):
            rows = [
                self._row(name) | {"context_length": model.loaded_context}
                for name, model in self.models.items()
                if model.loaded
            ]
            return 200, {"models": rows}
        if (method, path) == ("GET", "/v1/models"):
            rows = [{"id": name, "object": "model", "owned_by": "library"} for name in self.models]
            return 200, {"object": "list", "data": rows or None}
        if method == "POST" and path in ("/api/show", "/api/generate"):
            name = body.get("model", "")
            if name not in self.models:
                return 404, {"error": f"model '{name}' not found"}
            return (200, self._show(name)) if path == "/api/show" else self._load(name, body)
        return None

    def _row(self, name: str) -> Json:
        model = self.models[name]
        details = {"family": model.family, "parameter_size": model.parameter_size}
        remote = {"remote_host": model.remote_host} if model.remote_host else {}
        return {"name": name, "model": name, "size": model.size, "details": details, **remote}

    def _show(self, name: str) -> Json:
        model = self.models[name]
        info = {
            "general.architecture": model.family,
            f"{model.family}.context_length": model.trained_context,
        }
        details = self._row(name)["details"]
        return {"details": details, "model_info": info, "capabilities": model.capabilities}

    def _load(self, name: str, body: Json) -> tuple[int, Json]:
        if body.get("prompt"):
            return 400, {"error": "the mock serves /api/generate only to load a model"}
        self.models[name].loaded = True
        return 200, {"model": name, "response": "", "done": True, "done_reason": "load"}
