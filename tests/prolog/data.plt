% Data sets from pictures, arrays and tables. tests/data/make.py wrote the files, and what torchvision makes of them.

:- use_module(support).
:- use_module(library(hunch)).

fixture(Name, Path) :-
    atom_concat('tests/data/', Name, Relative),
    source_path(Relative, Path).

rows(Source, Options, Rows) :-
    dataset(data, Source, Options),
    dataset_size(data, Size),
    Last is Size - 1,
    findall(Row, ( between(0, Last, Index), value(data(Index), Row) ), Rows).

within(Tolerance, Found, Expected) :-
    (   is_list(Found)
    ->  maplist(within(Tolerance), Found, Expected)
    ;   abs(Found - Expected) =< Tolerance
    ).

write_bytes(File, Bytes) :-
    file_directory_name(File, Folder),
    make_directory_path(Folder),
    setup_call_cleanup(open(File, write, Out, [type(binary)]), maplist(put_byte(Out), Bytes), close(Out)).

fixture_bytes(Name, Bytes) :-
    fixture(Name, Path),
    read_file_to_codes(Path, Bytes, [type(binary)]).

copy_fixture(Name, File) :-
    fixture_bytes(Name, Bytes),
    write_bytes(File, Bytes).

table_rows(Text, Columns, Options, Rows) :-
    in_scratch(( write_file('t.csv', Text),
                 ( Columns == all -> Source = csv('t.csv') ; Source = csv('t.csv', Columns) ),
                 rows(Source, Options, Rows) )).

:- begin_tests(pictures).

test(are_read_as_torchvision_reads_them,
     forall(member(Options-File-Layout, [ [resize(5, 6)]-'stretched.npy'-[channels_last(true)],
                                          [resize(5, 6), memory(0)]-'stretched.npy'-[channels_last(true)],
                                          [channels(1), resize(7), crop(4, 6)]-'centres.npy'-[] ]))) :-
    fixture(pictures, Folder),
    fixture(File, Array),
    rows(images(Folder), Options, Found),
    rows(npy(Array), Layout, Expected),
    length(Expected, 20),
    assertion(within(1, Found, Expected)).

test(keep_their_alpha_or_get_a_background) :-
    fixture('pictures/png/la.png', File),
    rows(images([File]), [channels(4)], [[[[Grey|_]|_], _, _, [[Alpha|_]|_]]]),
    rows(images([File]), [channels(1), background(0)], [[[[Blended|_]|_]]]),
    assertion(Alpha < 255),
    assertion(Blended =:= round(Grey * Alpha / 255)).

test(of_writing_are_redrawn_after_resizing, Height-Width == 8-20) :-
    fixture('pictures/png/l.png', File),
    rows(images([File]), [channels(1), resize(16, 20), text_line(8)], [[Line|Lines]]),
    length([Line|Lines], Height),
    length(Line, Width).

test(have_files_and_folders) :-
    fixture(pictures, Folder),
    dataset(img, images(Folder), [resize(2, 2)]),
    findall(File, row_file(img(8), File), ['jpeg/cmyk.jpg']),
    forall(member(Name, ['jpeg/cmyk.jpg', 'cmyk.jpg', cmyk, 'jpeg\\cmyk.jpg', './jpeg/cmyk.jpg', 'pictures/jpeg/cmyk.jpg']),
           assertion(findall(Index, row_file(img(Index), Name), [8]))),
    forall(member(Name, ['myk.jpg', 'cmyk.png', 'png/cmyk.jpg', '']), assertion(\+ row_file(img(_), Name))),
    aggregate_all(count, row_file(img(_), rgb), 2),
    aggregate_all(bag(Label), distinct(Label, row_folder(img(_), Label)), [7, jpeg, png]).

test(skip_hidden_files_and_links_that_loop, Files == ['a/x.png']) :-
    in_scratch(( copy_fixture('pictures/png/l.png', 'p/a/x.png'),
                 write_bytes('p/a/._x.png', [0]),
                 write_bytes('p/notes.txt', [0]),
                 link_file('..', 'p/a/up', symbolic),
                 dataset(img, images(p)),
                 findall(File, row_file(img(_), File), Files) )).

test(that_are_cut_name_their_file, forall(member(Name, ['pictures/png/rgb.png', 'pictures/jpeg/rgb.jpg']))) :-
    fixture_bytes(Name, Bytes),
    length(Bytes, Size),
    in_scratch(( write_bytes('p/a.png', Bytes),
                 forall(( between(0, 9, Tenths), Length is Size * Tenths // 10, length(Start, Length) ),
                        ( append(Start, _, Bytes),
                          write_bytes('p/b.png', Start),
                          dataset(img, images(p)),
                          ( Length =:= 0 -> Cause = "empty" ; Cause = "truncated" ),
                          raises(value(img(1), _), ["p/b.png", Cause]) )) )).

test(that_are_damaged_do_not_stop_a_loop_before_it_gets_there) :-
    in_scratch(( forall(between(10, 29, N), ( atomic_list_concat(['p/', N, '.png'], File),
                                              copy_fixture('pictures/png/l.png', File) )),
                 write_file('p/30.png', "<html>"),
                 with_program(":- dataset(img, images(p)).  :- network(net, layers([linear(2)])).
                               nn(net, [X], L, [a, b]) :: label(X, L).",
                              Module,
                              ( forall(between(0, 19, I), Module:label(img(I), _)),
                                raises(Module:label(img(20), _), ["30.png", "not a PNG or JPEG"]) )) )).

test(of_several_sizes_need_one) :-
    fixture(pictures, Folder),
    raises(rows(images(Folder), [], _), ["turned5.jpg is 12 high and 9 wide", "resize(Height, Width)"]),
    raises(dataset(img, images(Folder), [crop(99, 99)]), ["turned1.jpg", "less than crop(99, 99)"]),
    raises(dataset(img, images('/no/such/folder')), ["/no/such/folder", "No such file"]).

:- end_tests(pictures).

:- begin_tests(arrays).

test(of_every_layout_agree, forall(( member(Name, [half, big_endian, wide, long, fortran]), member(Memory, [0, 1]) ))) :-
    file_name_extension(Name, npy, File),
    fixture(File, Path),
    rows(npy(Path), [memory(Memory)], Rows),
    assertion(within(0, Rows, [[[0, 1], [2, 3]], [[4, 5], [6, 7]], [[8, 9], [10, 11]]])).

test(that_are_not_plain_or_whole_are_refused) :-
    fixture('objects.npy', Objects),
    raises(dataset(data, npy(Objects)), ["objects.npy", "holds objects"]),
    fixture_bytes('half.npy', Bytes),
    in_scratch(forall(append(Start, [_|_], Bytes),
                      ( write_bytes('./cut.npy', Start), raises(dataset(data, npy('cut.npy')), ["cut.npy"]) ))).

:- end_tests(arrays).

:- begin_tests(tables).

saved_as("width,tall side\n1.5,-2\n1000.25,4\n").
saved_as("\uFEFFWidth;Tall_Side\r\n1,5;-2\r\n1000,25;4\r\n").
saved_as("Sizes, by hand;;\n\nWIDTH; tall side ;\n1,5;-2;\n;;\n1.000,25;4;").
saved_as("sep=;\nwidth;tall side\n1.5;\u22122\n1'000.25;+4\n").
saved_as("width\ttall side\r1.5\t-2.0\r1.00025E+03\t4\r").
saved_as("\"width\",\"tall\nside\"\n\"1,5\",\"-2\"\n\"1000,25\",\"4\"\n").
saved_as("width,tall side\n1.5,-2\nwidth,tall side\n\"1,000.25\",4\n").
saved_as(",width,tall side\n0,1.5,-2\n1,1000.25,4\n").
saved_as("# width tall_side\n  1.5   -2 \n1000.25 4 \n\n").

test(are_the_same_however_saved, [forall(( saved_as(Text), member(Columns, [all, [width, 'tall side'], [width-tall_side]]) )),
                                  Rows == [[1.5, -2.0], [1000.25, 4.0]]]) :-
    table_rows(Text, Columns, [], Rows).

test(need_no_header) :-
    table_rows("1 2 3\n4 5 6\n", all, [], [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]),
    table_rows("1,2,3\n4,5,6\n", [3, 1-2], [], [[3.0, 1.0, 2.0], [6.0, 4.0, 5.0]]),
    table_rows("7\n8\n", all, [], [7, 8]),
    table_rows("name,x\nann,0.1\n", x, [], [0.1]).

test(that_are_wrong_or_unclear_say_where, forall(member(Text-Columns-Parts,
     [ "a,b\n1,2\n\n3\n"-all-["t.csv:4", "1 cell", "line 1 has 2"],
       "a,b\n1,2\n3,4,5\n6,7\n"-[a]-["t.csv:3", "3 cells", "quotes"],
       "1,2,x\n3,4,5\n6,7,8\n"-all-["t.csv:1", "column 3", "\"x\""],
       "1,2\n3,4,5\n6,7,8\n"-all-["t.csv:2", "line 1 has 2"],
       "a,b\n1,\n2,3\n"-[a, b]-["t.csv:2", "column b", "empty"],
       "a,b\n1,nan\n"-[b]-["t.csv:2", "finite"],
       "a,b\n1,1e60\n"-[b]-["t.csv:2", "too large"],
       "a,b\n1,2\n\"3,4\n"-all-["t.csv:3", "never closed"],
       "a,b\n1,2\n"-[a, c]-["t.csv:1", "no column c", "a, b"],
       "a,a\n1,2\n"-[a]-["several columns"],
       "a;b\n1.234;2\n"-all-["t.csv:2", "1.234", "decimal("],
       "a;b\n1,5;2.5\n"-all-["t.csv:2", "2.5", "decimal mark is ','"],
       "x\n1,5\n2,5\n"-all-["t.csv:2", "decimal comma"],
       "0,1,2\n0.5,1,2\n"-all-["t.csv:1", "header(true)"],
       "a\x0\,\x0\b\x0\"-all-["UTF-8"],
       "a,b,c\n1,2,\n3,4,\n"-all-["t.csv:2", "column c", "empty"],
       "a b\n1 2 3\n4 5 6\n"-all-["t.csv:2", "3 cells"],
       "a,b\nm,kg\n1,2\n"-all-["t.csv:2", "column a"],
       "a,b\nc,d\n"-[1]-["t.csv:1", "header(true)"],
       "1,2\n0.5,0.5\n"-all-["t.csv:1", "header(true)"],
       "a,b\n"-[a]-["no rows"],
       ""-all-["no rows"] ]))) :-
    raises(table_rows(Text, Columns, [], _), Parts).

test(take_options_where_they_are_unclear) :-
    table_rows("a;b\n1.250;2\n", a, [decimal(',')], [1250]),
    table_rows("a;b\n1.250;2\n", a, [decimal('.')], [1.25]),
    table_rows("x\n1,5\n2,5\n", all, [decimal(',')], [1.5, 2.5]),
    table_rows("0,1\n5,6\n", all, [header(true)], [[5.0, 6.0]]),
    table_rows("0,1\n5,6\n", 2, [header(false)], [1, 6]).

test(give_facts, Facts =@= [ seen(img(8), at(1), '007', 'halt.', '12', [2.5, 3], _),
                             seen(img(0), at(0), 7, 'say "é", twice', '1,5', [4, 5], x) ]) :-
    fixture(pictures, Folder),
    format(string(Text), ":- dataset(img, images(~q), [resize(2, 2)]).  :- dataset(at, rows(N, between(1, 2, N))).
                          :- csv_facts(seen(img(file), at(row), id, note, text(code), [x, number(y)], optional(z)), 't.csv').",
           [Folder]),
    in_scratch(( write_file('t.csv', "File,Row,ID,Note,Code,X,Y,Z\ncmyk.jpg,1,007,halt.,12,2.5,3.0,\n\c
                                      7/turned1.jpg,0,7,\"say \"\"é\"\", twice\",\"1,5\",4,5,x\n"),
                 with_program(Text, Module, ( load_text(Module, Module, Text),
                                              functor(Fact, seen, 7),
                                              findall(Fact, Module:Fact, Facts) )) )).

test(give_facts_to_a_running_program, Facts == [1-a, 2-b]) :-
    in_scratch(( write_file('t.tsv', "1\ta\n2\tb\n"), csv_facts(added:pair(1, 2), 't.tsv') )),
    findall(Number-Letter, added:pair(Number, Letter), Facts).

test(mix_numbers_and_text_only_on_request, Symbols == [7, 'n/a']) :-
    in_scratch(( write_file('t.csv', "a\n7\nn/a\n"),
                 raises(csv_facts(added:symbol(a), 't.csv'), ["t.csv:3", "n/a", "any(a)"]),
                 csv_facts(added:symbol(any(a)), 't.csv') )),
    findall(Symbol, added:symbol(Symbol), Symbols).

test(give_no_facts_if_a_row_is_wrong, forall(member(Name-Cause, ['absent.png'-"no picture absent.png", rgb-"may be"]))) :-
    fixture(pictures, Folder),
    dataset(img, images(Folder), [resize(2, 2)]),
    format(string(Text), "file\ncmyk\n~w\n", [Name]),
    in_scratch(( write_file('t.csv', Text), raises(csv_facts(listed(img(file)), 't.csv'), ["t.csv:3", Cause]) )),
    \+ current_predicate(listed/1).

:- end_tests(tables).
