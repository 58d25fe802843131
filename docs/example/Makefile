CFLAGS = -O2

app: app.c

clean:
	rm -f app
