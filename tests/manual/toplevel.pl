:- module(manual_toplevel, [ask/1]).

%!  ask(+Line:string) is semidet.
%
%   Runs a line `?- Goal.` and prints its first answer, as the toplevel would.

ask(Line) :-
    term_string((?- Goal), Line, [module(user), variable_names(Bindings)]),
    once(user:Goal),
    forall(member(Name = Value, Bindings), format('~w = ~q.~n', [Name, Value])).
