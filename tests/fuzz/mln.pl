:- module(fuzz_mln, [features/2]).

:- use_module(library(hunch/markov/alchemy)).

%!  features(+File, -Hashes:list(integer)) is semidet.
%
%   Hashes stand for the shapes in what File says, or for the error. To fail, or to raise an error that does not name
%   the file, is a finding.

features(File, Hashes) :-
    catch(( read_mln([File], Mln), usable(Mln), findall(Shape, shape(Mln, Shape), Shapes) ),
          error(hunch_error(Message), file(File, _, _, _)),
          ( ( sub_atom(Message, _, 2, 0, End) -> true ; End = Message ), Shapes = [End] )),
    maplist(term_hash, Shapes, Hashes).

usable(mln(_, _, Clauses)) :-
    forall(member(clause(_, Literals, _, _), Clauses), clause_rule([], Literals, _)).

shape(Mln, Outer/Index/Inner) :-
    sub_term(Term, Mln),
    compound(Term),
    compound_name_arity(Term, Outer, _),
    arg(Index, Term, Argument),
    (   compound(Argument)
    ->  compound_name_arity(Argument, Inner, _)
    ;   member(Inner, [var, integer, float, atomic]), call(Inner, Argument)
    ).
