cmake_minimum_required(VERSION 3.25)
project(app C)
add_executable(app app.c)
