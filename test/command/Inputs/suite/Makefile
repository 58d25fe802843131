CFLAGS = -O2 -fPIC -Werror
CXXFLAGS = $(CFLAGS)

all: server client unused libplugin.so

server: server.o libcommon.a libspare.a libidle.so
	$(CC) server.o -L. -lcommon -lspare -Wl,--no-as-needed,-rpath,'$$ORIGIN' -lidle -o $@
client unused: %: %.o libcommon.a
	$(CC) $^ -o $@
lib%.a: %.o
	$(AR) rc $@ $^
lib%.so: %.o
	$(CXX) -shared $^ -o $@

.SECONDARY:
