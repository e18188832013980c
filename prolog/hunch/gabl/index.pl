:- module(hunch_index,
          [ declare_kb/3,               % +Indicator, +Source, +ReadOnly
            forget_kbs/1,               % +Module
            kb_call/4,                  % +Module, @Goal, -KB, -Entry
            kb_lexicon/2,               % +KB, -Lexicon
            kb_parts/2,                 % +KB, -Parts
            kb_generation/2,            % +KB, -Generation
            entry_place/3               % +KB, +Entry, -Place
          ]).

/** <module> The index of each ground knowledge base

The clauses are the truth. An index is made from them when it is first needed. After they have changed,
edits.pl brings it up to date in parts, or else it is made again.
*/

:- use_module(edits).
:- use_module(lexicons).
:- use_module(messages, []).
:- use_module('../choice', [expect_readings/0]).
:- autoload(library(error), [domain_error/2, existence_error/2, must_be/2]).

:- dynamic
    declared/4,                         % Name, Module, Source, Place
    index/4.                            % Name, Module, Generation, Lexicon

%!  declare_kb(+Indicator, +Source, +ReadOnly:boolean) is det.

declare_kb(Module:Indicator, Given, ReadOnly) :-
    must_be(ground, Indicator-Given),
    ( Indicator = Name/1, atom(Name) -> true ; domain_error('Name/1', Indicator) ),
    source(Given, ReadOnly, Source),
    ( source_location(File, Line) -> Place = file(File, Line, -1, 0) ; true ),
    Head =.. [Name, _],
    dynamic(Module:Name/1),
    (   retract(declared(Name, Module, lines(_), _))
    ->  forall(( clause(Module:Head, _, Clause), \+ clause_property(Clause, file(_)) ), erase(Clause))
    ;   retractall(declared(Name, Module, _, _))
    ),
    retractall(index(Name, Module, _, _)),
    assertz(declared(Name, Module, Source, Place)),
    expect_readings,
    ( Source = lines(Path) -> add_lines(Module:Name, Path, ReadOnly) ; true ).

source(Given, ReadOnly, Source) :-
    (   Given-ReadOnly == facts-false
    ->  Source = facts
    ;   Given = lines(File)
    ->  ( prolog_load_context(directory, Folder) -> true ; working_directory(Folder, Folder) ),
        absolute_file_name(File, Path, [relative_to(Folder)]),
        Source = lines(Path)
    ;   domain_error('lines(File)', Given)
    ).

add_lines(Module:Name, Path, ReadOnly) :-
    words_new(Words),
    words_read(Words, Path),
    (   lexicon_new(Words, Lexicon)
    ->  true
    ;   throw(error(empty_kb(Name/1, lines(Path)), _))
    ),
    Head =.. [Name, Entry],
    ( \+ clause(Module:Head, _) -> Alone = true ; Alone = false ),
    (   ReadOnly == true
    ->  assertz(Module:(Head :- hunch_index:indexed(Lexicon, Entry))),
        compile_predicates([Module:Name/1])
    ;   forall(entry(Lexicon, Entry), assertz(Module:Head))
    ),
    ( Alone == true -> remember(Module:Name, Lexicon) ; true ).

:- public indexed/2.

indexed(Lexicon, Entry) :-
    (   ground(Entry)
    ->  is_list(Entry),
        lexicon_number(Lexicon, Entry, _)
    ;   entry(Lexicon, Entry)
    ).

entry(Lexicon, Entry) :-
    lexicon_size(Lexicon, Count, _, _),
    Last is Count - 1,
    between(0, Last, Number),
    lexicon_entry(Lexicon, Number, Entry).

remember(Module:Name, Lexicon) :-
    kb_generation(Module:Name, Generation),
    remember(Module:Name, Generation, Lexicon).

remember(Module:Name, Generation, Lexicon) :-
    retractall(index(Name, Module, _, _)),
    assertz(index(Name, Module, Generation, Lexicon)),
    follow_edits(Module:Name, Generation, Lexicon).

%!  forget_kbs(+Module) is det.

forget_kbs(Module) :-
    retractall(declared(_, Module, _, _)),
    retractall(index(_, Module, _, _)),
    forget_edits(Module).

%!  kb_generation(+KB, -Generation:integer) is semidet.

kb_generation(Module:Name, Generation) :-
    functor(Head, Name, 1),
    '$get_predicate_attribute'(Module:Head, last_modified_generation, Generation).

%!  kb_call(+Module, @Goal, -KB, -Entry) is semidet.
%
%   Goal, called in Module, asks whether Entry is in a ground knowledge base. KB is `Home:Name`.

kb_call(Module, Goal, Home:Name, Entry) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Entry]),
    \+ \+ declared(Name, _, _, _),
    predicate_property(Module:Goal, implementation_module(Home)),
    \+ \+ declared(Name, Home, _, _).

%!  kb_lexicon(+KB, -Lexicon) is det.
%!  kb_parts(+KB, -Parts:list) is det.
%
%   The index as one lexicon, or as the parts of parts.pl, which is much the quicker after a few changes.

kb_lexicon(Given, Lexicon) :-
    (   current_index(Given, Current)
    ->  true
    ;   declared_kb(Given, KB),
        ( current_index(KB, Current) -> true ; with_mutex(hunch_index, renewed_index(KB, Current)) )
    ),
    Lexicon = Current.

kb_parts(Given, Parts) :-
    (   current_index(Given, Lexicon)
    ->  Parts = [part(Lexicon, none)]
    ;   declared_kb(Given, KB),
        \+ current_index(KB, _),
        kb_generation(KB, Generation),
        with_mutex(hunch_index, edited_parts(KB, Generation, Edited))
    ->  Parts = Edited
    ;   kb_lexicon(Given, Lexicon),
        Parts = [part(Lexicon, none)]
    ).

declared_kb(Module:Given, KB) :-
    must_be(ground, Given),
    (   ( Given = Name/1 -> true ; Name = Given ),
        atom(Name),
        Goal =.. [Name, _],
        kb_call(Module, Goal, KB, _)
    ->  true
    ;   existence_error(ground_kb, Given)
    ).

current_index(Module:Name, Lexicon) :-
    atom(Name),
    index(Name, Module, Generation, Lexicon),
    kb_generation(Module:Name, Generation).

renewed_index(Module:Name, Lexicon) :-
    kb_generation(Module:Name, Generation),
    words_new(Words),
    Head =.. [Name, _],
    forall(clause(Module:Head, Body), add_clause(Module:Head, Body, Words)),
    (   lexicon_new(Words, Lexicon)
    ->  remember(Module:Name, Generation, Lexicon)
    ;   declared(Name, Module, _, Place),
        throw(error(empty_kb(Name/1, facts), Place))
    ).

add_clause(Module:Head, Body, Words) :-
    arg(1, Head, Entry),
    (   Body == true,
        is_list(Entry),
        ground(Entry)
    ->  words_add(Words, Entry)
    ;   Body = hunch_index:indexed(_, _)
    ->  forall(Body, words_add(Words, Entry))
    ;   ignore(clause_place(Module:Head, Body, Place)),
        ( Body == true -> Clause = Head ; Clause = (Head :- Body) ),
        throw(error(bad_clause('an entry of a ground knowledge base must be a fact with a ground list', Clause), Place))
    ).

clause_place(Head, Body, file(File, Line, -1, 0)) :-
    clause(Head, Body, Clause),
    clause_property(Clause, file(File)),
    clause_property(Clause, line_count(Line)).

%!  entry_place(+KB, +Entry, -Place) is det.
%
%   Place is the context of an error about Entry: its line, or else that of the declaration.

entry_place(Module:Name, Entry, Place) :-
    declared(Name, Module, Source, Declaration),
    Head =.. [Name, Entry],
    (   clause_place(Module:Head, true, Place)
    ->  true
    ;   Source = lines(Path),
        exists_file(Path),
        word_line(Path, Entry, Line)
    ->  Place = file(Path, Line, -1, 0)
    ;   Place = Declaration
    ).
