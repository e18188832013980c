:- module(hunch_edits,
          [ follow_edits/3,             % +KB, +Generation, +Lexicon
            forget_edits/1,             % +Module
            edited_parts/3              % +KB, +Generation, -Parts
          ]).

/** <module> Keeping an index up to date under assertz/1 and retract/1

A lexicon never changes. So new entries go into small ones of their own, which are merged as their sizes meet, and
retracted entries are marked: see parts.pl. Whatever this can't follow makes edited_parts/3 fail, and the index is then
made anew. So it is once an eighth of the entries have changed, which spreads that cost thinly.

The state is `state(Generation, Parts, Repeats, First, Loads)`. Parts are newest first, and Repeats says that some entry
has several clauses. Prolog reports no change that a file or abolish/1 makes, so Loads stands for the files loaded so
far, and First is the first clause.
*/

:- use_module(lexicons).
:- use_module(parts).
:- autoload(library(aggregate), [aggregate_all/3]).
:- autoload(library(apply), [foldl/4]).
:- autoload(library(lists), [member/2, reverse/2]).

:- dynamic
    followed/4,                         % Name, Module, Thread, State
    room/3,                             % Name, Module, Edits that may still be followed
    edit/4,                             % Name, Module, Action, Entry-Clause
    editor/3.                           % Name, Module, Thread

%!  follow_edits(+KB, +Generation:integer, +Lexicon) is det.
%
%   Lexicon is the index of that generation of KB. In SWI-Prolog 9.2.9, replacing a listener by its name would leave a
%   lock held, and so stop the edits of other threads.

follow_edits(Module:Name, Generation, Lexicon) :-
    stop_following(Name, Module),
    functor(Head, Name, 1),
    (   predicate_property(Module:Head, dynamic),
        prolog_unlisten(Module:Name/1, note(Name, Module)),
        prolog_listen(Module:Name/1, note(Name, Module)),
        first_clause(Module:Name, First),
        predicate_property(Module:Head, last_modified_generation(Generation))
    ->  lexicon_size(Lexicon, Size, _, _),
        ( predicate_property(Module:Head, number_of_clauses(Size)) -> Repeats = false ; Repeats = true ),
        loads(Loads),
        thread_self(Thread),
        Room is 16 + Size // 8,
        assertz(room(Name, Module, Room)),
        assertz(followed(Name, Module, Thread, state(none, [part(Lexicon, none)], Repeats, First, Loads)))
    ;   true
    ).

%!  forget_edits(+Module) is det.

forget_edits(Module) :-
    stop_following(_, Module),
    retractall(editor(_, Module, _)).

stop_following(Name, Module) :-
    retractall(followed(Name, Module, _, _)),
    retractall(room(Name, Module, _)),
    retractall(edit(Name, Module, _, _)).

first_clause(Module:Name, Clause) :-
    functor(Head, Name, 1),
    once(clause(Module:Head, _, Clause)).

loads(Generation-Files-Place) :-
    predicate_property(system:'$load_context_module'(_, _, _), last_modified_generation(Generation)),
    aggregate_all(count, ( '$time_source_file'(Each, _, user), '$source_file_predicates'(Each, [_|_]) ), Files),
    ( source_location(File, Line) -> Place = File:Line ; Place = none ).

:- public note/4.

note(_, _, retractall, _) :- !.                 % each of its clauses is reported too
note(Name, Module, Action, Clause) :-
    thread_self(Thread),
    ( editor(Name, Module, Thread) -> true ; assertz(editor(Name, Module, Thread)) ),
    (   \+ room(Name, Module, _)
    ->  true
    ;   memberchk(Action, [assertz, retract]),
        \+ current_transaction(_),
        '$clause'(Qualified, true, Clause, _),  % clause/3 does not show one that is being erased
        strip_module(Qualified, _, Head),
        arg(1, Head, Entry),
        is_list(Entry),
        ground(Entry),
        retract(room(Name, Module, Room)),
        succ(Left, Room)
    ->  assertz(room(Name, Module, Left)),
        assertz(edit(Name, Module, Action, Entry-Clause))
    ;   stop_following(Name, Module)
    ).

%!  edited_parts(+KB, +Generation:integer, -Parts:list) is semidet.
%
%   Parts hold KB as it is in its present Generation. Fails unless all edits came from the thread that asks.

edited_parts(Module:Name, Generation, Parts) :-
    thread_self(Thread),
    followed(Name, Module, Thread, State0),
    \+ ( editor(Name, Module, Other), Other \== Thread ),
    (   State0 = state(Generation, Newest, _, _, _)
    ->  true
    ;   retractall(followed(Name, Module, _, _)),       % first, so that an interrupt leaves nothing half done
        findall(Action-Edit, retract(edit(Name, Module, Action, Edit)), Edits),
        caught_up(Module:Name, Edits, Generation, State0, State),
        assertz(followed(Name, Module, Thread, State)),
        arg(2, State, Newest)
    ),
    reverse(Newest, Parts).

caught_up(Module:Name, Edits, Generation, state(_, Parts0, Repeats0, First0, Loads),
          state(Generation, Parts, Repeats, First, Loads)) :-
    Edits \== [],
    loads(Loads),
    ( clause_property(First0, erased) -> memberchk(retract-(_-First0), Edits) ; true ),
    first_clause(Module:Name, First),
    foldl(apply_edit(Generation), Edits, Parts0-Repeats0, Parts-Repeats),
    \+ ( Repeats == true, member(retract-(Entry-_), Edits), call(Module:Name, Entry) ).

apply_edit(_, assertz-(Entry-_), Parts0-Repeats0, Parts-Repeats) :-
    (   parts_have(Parts0, Entry)
    ->  Parts-Repeats = Parts0-true
    ;   single_part(Entry, Part),
        merged([Part|Parts0], Parts),
        Repeats = Repeats0
    ).
apply_edit(Generation, retract-(Entry-_), Parts0-Repeats, Parts-Repeats) :-
    without_entry(Parts0, Entry, Generation, Parts).

merged(Parts0, Parts) :-
    (   Parts0 = [Newer, Older|Rest],
        part_size(Newer, Small),
        part_size(Older, Large),
        2 * Small > Large
    ->  joined_part(Older, Newer, Part),
        merged([Part|Rest], Parts)
    ;   Parts = Parts0
    ).
