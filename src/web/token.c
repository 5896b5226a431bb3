#include "web/token.h"
