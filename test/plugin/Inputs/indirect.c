void dispatch(void (*Target)(void)) { Target(); }
