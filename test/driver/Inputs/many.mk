all: $(addprefix program-,1 2 3 4 5 6 7 8)

program-%: loop.c
	xpgo-clang -O1 -Werror $(FLAGS) $< -o $@
