from .contract import StoreContract as StoreContract
from .contract.service import ServiceContract as ServiceContract
from .model import ScriptedModel as ScriptedModel
from .model import tool_call as tool_call
