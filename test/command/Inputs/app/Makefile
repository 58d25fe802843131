CFLAGS = -O2 -Werror

app: main.o step.o
	$(CC) $^ -o $@

clean:
	rm -f app *.o
