% 4 x 4 visual Sudoku. The file that loads this declares the network cell_net.

:- use_module(library(hunch)).
:- use_module(library(clpfd)).

nn(cell_net, [X], D, [1,2,3,4]) :: cell(X, D).

%!  solved(+Pictures:list, ?Digits:list) is nondet.
%
%   Sixteen pictures, row by row, show a solved board. The constraints come first, so that they prune the readings.

solved(Pictures, Digits) :-
    board(Digits),
    maplist(cell, Pictures, Digits).

board([A,B,C,D, E,F,G,H, I,J,K,L, M,N,O,P]) :-
    Rows = [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P]],
    transpose(Rows, Columns),
    Boxes = [[A,B,E,F], [C,D,G,H], [I,J,M,N], [K,L,O,P]],
    append(Rows, Digits),
    Digits ins 1..4,
    append([Rows, Columns, Boxes], Groups),
    maplist(all_different, Groups).
